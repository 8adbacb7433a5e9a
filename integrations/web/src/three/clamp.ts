// Subtracting can leave a float target below 0, where it would swallow the light that is added next.

import {
  BufferGeometry,
  type Camera,
  CustomBlending,
  DoubleSide,
  FloatType,
  type GeometryGroup,
  HalfFloatType,
  MaxEquation,
  Mesh,
  OneFactor,
  type Scene,
  ShaderMaterial,
  type WebGLRenderer,
} from "three";

const TRIANGLE: GeometryGroup = { start: 0, count: 3 };

/** @internal One triangle over the whole viewport. */
export class Clamp {
  readonly #mesh = new Mesh(
    new BufferGeometry(),
    new ShaderMaterial({
      name: "MoteFX clamp",
      vertexShader: "void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0.5, 1); }",
      fragmentShader: "void main() { gl_FragColor = vec4(0); }",
      side: DoubleSide,
      depthTest: false,
      blending: CustomBlending,
      blendEquation: MaxEquation,
      blendSrc: OneFactor,
      blendDst: OneFactor,
    }),
  );

  /** Raises to 0 whatever is below that in the target that is being drawn. */
  draw(renderer: WebGLRenderer, scene: Scene, camera: Camera): void {
    const [type, mesh] = [renderer.getRenderTarget()?.texture.type, this.#mesh];
    if (type === HalfFloatType || type === FloatType)
      renderer.renderBufferDirect(camera, scene, mesh.geometry, mesh.material, mesh, TRIANGLE);
  }

  dispose(): void {
    for (const owned of [this.#mesh.geometry, this.#mesh.material]) owned.dispose();
  }
}
