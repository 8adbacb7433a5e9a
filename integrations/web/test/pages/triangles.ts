// Plain triangles with three.js's stock material, as an engine with no particle shaders would submit them.

import type { Camera, DrawCall, Triangles } from "motefx";
import * as three from "three";
import type { Show } from "../../example/show.js";

/** The manual's table of blends, for textures with straight alpha. */
const BLENDS: Partial<Record<DrawCall["state"]["blend"], three.MeshBasicMaterialParameters>> = {
  alpha: { blendSrc: three.SrcAlphaFactor, blendDst: three.OneMinusSrcAlphaFactor },
  additive: { blendSrc: three.SrcAlphaFactor, blendDst: three.OneFactor },
  multiply: { premultipliedAlpha: true, blendSrc: three.DstColorFactor, blendDst: three.OneMinusSrcAlphaFactor },
};

export function cameraOf({ camera, halfHeight }: Show, heightPixels: number): Camera {
  return {
    position: camera.position.toArray(),
    forward: camera.getWorldDirection(new three.Vector3()).toArray(),
    fieldOfView: "fov" in camera ? camera.fov : 0,
    heightMetres: halfHeight * 2,
    heightPixels,
  };
}

async function materialOf({ effect, state }: DrawCall): Promise<three.Material> {
  const source = effect.textures[state.texture];
  const material = new three.MeshBasicMaterial({
    vertexColors: true,
    transparent: true,
    forceSinglePass: true,
    depthWrite: state.solid,
    side: state.solid ? three.FrontSide : three.DoubleSide,
    blending: three.CustomBlending,
    ...BLENDS[state.blend],
  });
  if (source && "bytes" in source) {
    const [wrapS, wrapT] = state.repeats.map((repeats) => (repeats ? three.RepeatWrapping : three.ClampToEdgeWrapping));
    const image = await createImageBitmap(new Blob([source.bytes]), { premultiplyAlpha: "none" });
    material.map = new three.CanvasTexture(image, undefined, wrapS, wrapT);
    material.map.colorSpace = three.SRGBColorSpace;
  }
  return material;
}

export async function meshOf({ vertices, indices, calls }: Triangles): Promise<three.Mesh> {
  const [geometry, buffer] = [new three.BufferGeometry(), new three.InterleavedBuffer(vertices.slice(), 9)];
  geometry.setAttribute("position", new three.InterleavedBufferAttribute(buffer, 3, 0));
  geometry.setAttribute("uv", new three.InterleavedBufferAttribute(buffer, 2, 3));
  geometry.setAttribute("color", new three.InterleavedBufferAttribute(buffer, 4, 5));
  geometry.setIndex(new three.BufferAttribute(indices.slice(), 1));
  for (const [index, call] of calls.entries()) geometry.addGroup(call.firstIndex, call.indexCount, index);
  return new three.Mesh(geometry, await Promise.all(calls.map(materialOf)));
}
