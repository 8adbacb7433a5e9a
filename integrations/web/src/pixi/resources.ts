// Programs, geometry and textures in plain WebGL 2. PixiJS has no array textures with mipmaps of their own.

import type { Material } from "../material.js";
import type { PreparedTexture } from "../prepare.js";
import { BASE_VERTEX, ROW_TEXELS } from "../structs.js";
import { fragmentShader, vertexShader } from "./shaders.js";

type GL = WebGL2RenderingContext;

export class Program {
  readonly handle: WebGLProgram;
  /** Room for the uniform of that name. */
  readonly shading: Float32Array;
  readonly #gl: GL;
  readonly #locations = new Map<string, WebGLUniformLocation | null>();

  constructor(gl: GL, material: Material) {
    [this.#gl, this.handle, this.shading] = [gl, gl.createProgram(), new Float32Array(material.shadingRows * 4)];
    const stages = [
      [gl.VERTEX_SHADER, vertexShader(material)],
      [gl.FRAGMENT_SHADER, fragmentShader(material)],
    ] as const;
    const shaders = stages.map(([stage, text]) => {
      const shader = gl.createShader(stage) as WebGLShader;
      gl.shaderSource(shader, text);
      gl.compileShader(shader);
      gl.attachShader(this.handle, shader);
      return shader;
    });
    gl.linkProgram(this.handle);
    if (!gl.getProgramParameter(this.handle, gl.LINK_STATUS) && !gl.isContextLost()) {
      const logs = [...shaders.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(this.handle)];
      console.error(`MoteFX: this device refused a shader: ${logs.join("")}`);
    }
    for (const shader of shaders) gl.deleteShader(shader);
  }

  uniform(name: string): WebGLUniformLocation | null {
    if (!this.#locations.has(name)) this.#locations.set(name, this.#gl.getUniformLocation(this.handle, name));
    return this.#locations.get(name) ?? null;
  }
}

export function createGeometry(gl: GL, { vertices, indices }: Material) {
  const [handle, vertexBuffer, indexBuffer] = [gl.createVertexArray(), gl.createBuffer(), gl.createBuffer()];
  gl.bindVertexArray(handle);
  gl.bindBuffer(gl.ARRAY_BUFFER, vertexBuffer);
  gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STATIC_DRAW);
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, indexBuffer);
  gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
  let offset = 0;
  for (const [location, { size }] of Object.values(BASE_VERTEX.fields).entries()) {
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, size / 4, gl.FLOAT, false, BASE_VERTEX.size, offset);
    offset += size;
  }
  const dispose = () => {
    gl.deleteVertexArray(handle);
    for (const buffer of [vertexBuffer, indexBuffer]) gl.deleteBuffer(buffer);
  };
  return { handle, dispose };
}

export function createTexture(gl: GL, { listed, mipmaps }: PreparedTexture) {
  const [handle, kind] = [gl.createTexture(), gl.TEXTURE_2D_ARRAY];
  gl.bindTexture(kind, handle);
  if (listed.table) gl.texImage3D(kind, 0, gl.RGBA16F, ...listed.tableSize, 1, 0, gl.RGBA, gl.FLOAT, listed.table);
  const format = listed.content === "data" ? gl.RGBA8 : gl.SRGB8_ALPHA8;
  for (const [level, { width, height, layers, rgba }] of mipmaps.entries()) {
    gl.texImage3D(kind, level, format, width, height, layers, 0, gl.RGBA, gl.UNSIGNED_BYTE, rgba);
  }
  const filter = listed.nearest ? gl.NEAREST : gl.LINEAR;
  gl.texParameteri(kind, gl.TEXTURE_MAG_FILTER, filter);
  gl.texParameteri(kind, gl.TEXTURE_MIN_FILTER, mipmaps.length > 1 ? gl.LINEAR_MIPMAP_LINEAR : filter);
  gl.texParameteri(kind, gl.TEXTURE_WRAP_S, listed.repeats[0] ? gl.REPEAT : gl.CLAMP_TO_EDGE);
  gl.texParameteri(kind, gl.TEXTURE_WRAP_T, listed.repeats[1] ? gl.REPEAT : gl.CLAMP_TO_EDGE);
  return { handle, dispose: () => gl.deleteTexture(handle) };
}

/** A 2D texture that is filled again each time that it is drawn with. */
export class ScratchTexture {
  readonly handle: WebGLTexture;
  readonly #gl: GL;
  #storage = "";
  #rows = 1;

  constructor(gl: GL, filter: GLenum) {
    [this.#gl, this.handle] = [gl, gl.createTexture()];
    gl.bindTexture(gl.TEXTURE_2D, this.handle);
    for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(gl.TEXTURE_2D, name, filter);
  }

  /** Binds it, holding these records. */
  upload(words: Uint32Array): void {
    const gl = this.#gl;
    const [rows, rest] = [Math.floor(words.length / 4 / ROW_TEXELS), (words.length / 4) % ROW_TEXELS];
    if (rows >= this.#rows) this.#rows = Math.ceil((rows + 1) * 1.25);
    this.#bind(gl.RGBA32UI, ROW_TEXELS, this.#rows, gl.RGBA_INTEGER, gl.UNSIGNED_INT);
    const write = (row: number, width: number, height: number) =>
      gl.texSubImage2D(
        gl.TEXTURE_2D,
        0,
        0,
        row,
        width,
        height,
        gl.RGBA_INTEGER,
        gl.UNSIGNED_INT,
        words,
        row * ROW_TEXELS * 4,
      );
    if (rows > 0) write(0, ROW_TEXELS, rows);
    if (rest > 0) write(rows, rest, 1);
  }

  /** Binds it, holding what has been drawn so far into the target, up to this size. */
  copyPicture(width: number, height: number): void {
    const gl = this.#gl;
    const drawing: WebGLFramebuffer | null = gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING);
    if (!drawing) {
      // A canvas may have no alpha.
      this.#bind(gl.RGB8, width, height, gl.RGB, gl.UNSIGNED_BYTE);
      gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 0, 0, width, height);
      return;
    }
    // Only a blit can read a multisampled target.
    const copy = gl.createFramebuffer();
    this.#bind(gl.RGBA8, width, height, gl.RGBA, gl.UNSIGNED_BYTE);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, copy);
    gl.framebufferTexture2D(gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, this.handle, 0);
    gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, drawing);
    gl.deleteFramebuffer(copy);
  }

  #bind(storage: GLenum, width: number, height: number, format: GLenum, type: GLenum): void {
    const [gl, wanted] = [this.#gl, `${storage} ${width} ${height}`];
    gl.bindTexture(gl.TEXTURE_2D, this.handle);
    if (this.#storage !== wanted) gl.texImage2D(gl.TEXTURE_2D, 0, storage, width, height, 0, format, type, null);
    this.#storage = wanted;
  }
}
