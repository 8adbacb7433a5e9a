import {
  BufferAttribute,
  InstancedBufferGeometry,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  Sphere,
  Vector3,
} from "three";
import type { Material } from "../material.js";
import { BASE_VERTEX } from "../structs.js";

const VERTEX_FLOATS = BASE_VERTEX.size / 4;

/** The quads and meshes of all of an effect's layers, with a group for each in draw order. */
export function layersGeometry(materials: readonly Material[]): InstancedBufferGeometry {
  const geometry = new InstancedBufferGeometry();
  const vertices = new Float32Array(materials.reduce((sum, { vertices }) => sum + vertices.length, 0));
  const indices = new Uint32Array(materials.reduce((sum, { indices }) => sum + indices.length, 0));
  let [firstVertex, firstIndex] = [0, 0];
  for (const [layer, material] of materials.entries()) {
    vertices.set(material.vertices, firstVertex * VERTEX_FLOATS);
    indices.set(
      material.indices.map((index) => index + firstVertex),
      firstIndex,
    );
    geometry.addGroup(firstIndex, material.indices.length, layer);
    firstVertex += material.vertices.length / VERTEX_FLOATS;
    firstIndex += material.indices.length;
  }
  geometry.setIndex(new BufferAttribute(indices, 1));

  const buffer = new InterleavedBuffer(vertices, VERTEX_FLOATS);
  let offset = 0;
  for (const [name, { size }] of Object.entries(BASE_VERTEX.fields)) {
    const attribute = `layer${name.charAt(0).toUpperCase()}${name.slice(1)}`;
    geometry.setAttribute(attribute, new InterleavedBufferAttribute(buffer, size / 4, offset));
    offset += size / 4;
  }
  // Any other material, such as a shadow's or a scene's override, finds triangles with no area.
  geometry.setAttribute("position", new BufferAttribute(new Float32Array(firstVertex * 3), 3));
  geometry.instanceCount = 0;
  // three.js sorts objects by this sphere's centre.
  geometry.boundingSphere = new Sphere(new Vector3(), 0);
  return geometry;
}
