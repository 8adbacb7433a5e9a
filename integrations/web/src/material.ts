import { type Library, MotefxError, whole } from "./library.js";
import { stageOf } from "./sources/include.js";
import { BASE_VERTEX, MATERIAL, MATERIAL_TEXTURE, pointer, SHADER, SHEET_LEVEL, type ValueOf } from "./structs.js";

/** A texture that a material reads. The fields are those of `MotefxMaterialTexture` in motefx.h. */
export interface MaterialTexture extends Readonly<Omit<ValueOf<typeof MATERIAL_TEXTURE>, "table">> {
  /** Rows of RGBA, for a texture that is a table of numbers and not one of the effect's images. */
  readonly table?: Float32Array;
}

type State = Omit<ValueOf<typeof MATERIAL>, "vertices" | "indices" | `${string}Count`>;

/** How to draw a layer's records. The fields are those of `MotefxMaterial` and `MotefxShader` in motefx.h. */
export interface Material extends Readonly<State> {
  /** What each record draws, laid out as `MotefxBaseVertex`. */
  readonly vertices: Float32Array;
  readonly indices: Uint32Array;
  /** The shaders read each from the uniform `mfx_texture_` and its place in this list. */
  readonly textures: readonly MaterialTexture[];
  /** GLSL ES 3.00, as functions for an engine's own shaders to call, and as complete shaders. */
  readonly glsl: Readonly<Record<keyof ValueOf<typeof SHADER>, string>>;
}

/** Rows of 8-bit RGBA, top first. */
export interface Pixels {
  readonly width: number;
  readonly height: number;
  readonly rgba: Uint8Array;
}

/** One mipmap of a 2D array texture. `rgba` has one layer after another, with colour multiplied by alpha. */
export interface Mipmap extends Pixels {
  readonly layers: number;
}

/** The largest array texture that a device takes. */
export interface TextureLimits {
  readonly layers: number;
  readonly side: number;
}

const LANGUAGE_GLSL = 0;

/** @internal */
export async function readMaterial(library: Library, effect: number, layer: number): Promise<Material> {
  const { vertices, vertexCount, indices, indexCount, textureCount, ...state } = library.ask(
    "effect_material",
    MATERIAL,
    effect,
    layer,
  );
  const floats = (address: number, count: number) => new Float32Array(library.buffer, address, count).slice();
  const texts = library.ask("effect_shader", SHADER, effect, layer, LANGUAGE_GLSL);
  const read = {
    ...state,
    vertices: floats(vertices, (vertexCount * BASE_VERTEX.size) / 4),
    indices: new Uint32Array(library.buffer, indices, indexCount).slice(),
    textures: Array.from({ length: textureCount }, (_, index) => {
      const { table, ...rest } = library.ask("effect_material_texture", MATERIAL_TEXTURE, effect, layer, index);
      return { ...rest, ...(table !== 0 && { table: floats(table, rest.tableSize[0] * rest.tableSize[1] * 4) }) };
    }),
  };
  // All has been read by now, so the effect may be disposed of during the wait.
  const [[vertexFunctions, vertex], [fragmentFunctions, fragment]] = await Promise.all([
    stageOf("vertex", library.text(texts.vertexFunctions), state.shadingRows),
    stageOf("fragment", library.text(texts.fragmentFunctions), state.shadingRows),
  ]);
  return { ...read, glsl: { vertexFunctions, fragmentFunctions, vertex, fragment } };
}

/** @internal `texture` is the effect's handle, the layer, and the place in that layer's list. */
export function makeMipmaps(library: Library, texture: number[], image: Pixels, limits: TextureLimits): Mipmap[] {
  const sizes = [image.width, image.height, limits.layers, limits.side].map((size) => whole(size, "a size"));
  if (image.rgba.length !== image.width * image.height * 4) {
    throw new MotefxError("bad_argument", `${image.rgba.length} bytes are not ${image.width}x${image.height} RGBA`);
  }
  const sheet = library.lend(image.rgba, (rgba) => library.ask("sheet_create", pointer, ...texture, rgba, ...sizes));
  try {
    const { levelCount } = library.ask("sheet_level", SHEET_LEVEL, sheet, 0);
    return library.askEach("sheet_level", SHEET_LEVEL, sheet, levelCount).map(({ rgba, size }) => {
      const [width, height, layers] = size;
      return { width, height, layers, rgba: new Uint8Array(library.buffer, rgba, width * height * layers * 4).slice() };
    });
  } finally {
    library.raw("sheet_free", sheet);
  }
}
