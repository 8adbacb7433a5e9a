import { Instance, type InstanceOptions } from "./instance.js";
import { Handle, whole } from "./library.js";
import type { Loader } from "./loader.js";
import { type Material, type Mipmap, makeMipmaps, type Pixels, readMaterial, type TextureLimits } from "./material.js";
import { EFFECT_INFO, LAYER, PARAMETER, pointer, RAMP_WIDTH, TEXTURE, type ValueOf } from "./structs.js";

/** A value that a game can set. */
export interface Parameter {
  readonly name: string;
  /** Its value until it is set: one number, three for a vector, or four for an sRGB colour. */
  readonly initial: readonly number[];
  /** The least and the most that a number is held to. */
  readonly range?: readonly [number, number];
}

/** An embedded PNG, JPEG or TGA file, or a path relative to the effect's file. */
export type TextureSource = { readonly bytes: Uint8Array<ArrayBuffer> } | { readonly path: string };

/** Indexed triangles whose front faces wind anticlockwise. */
export interface LayerMesh {
  readonly positions: Float32Array;
  readonly normals: Float32Array;
  readonly uvs: Float32Array;
  /** Four numbers for each vertex, if the mesh has colours. */
  readonly colors?: Float32Array;
  readonly indices: Uint32Array;
}

/** How an emitter's particles, or their trails, are drawn. The fields are those of `MotefxLayer` in motefx.h. */
export interface Layer extends Readonly<Omit<ValueOf<typeof LAYER>, "ramps" | `mesh${string}`>> {
  readonly ramps?: Float32Array;
  readonly mesh?: LayerMesh;
}

/** An effect that is ready to play. Any number of instances can share it, and they may outlive it. */
export class Effect extends Handle {
  readonly name: string;
  /** One cycle, in seconds. */
  readonly duration: number;
  /** Whether it emits until it is stopped. */
  readonly looping: boolean;
  /** The most particles that an instance can hold. */
  readonly capacity: number;
  /** Their names. */
  readonly emitters: readonly string[];
  /** The names that its cues have, each once. */
  readonly cues: readonly string[];
  readonly parameters: readonly Parameter[];
  readonly textures: readonly TextureSource[];
  /** In draw order. */
  readonly layers: readonly Layer[];
  /** What plays, but perhaps not as meant. */
  readonly warnings: readonly string[];
  /** Where it was downloaded from, if it was. */
  readonly url: URL | undefined;
  /** @internal What draw data knows it by, even after it has been disposed of. */
  readonly identity: number;
  /** @internal */
  readonly loader: Loader;

  /** @internal */
  constructor(loader: Loader, address: number, url?: URL) {
    const { library } = loader;
    super(library, "effect", address);
    this.loader = loader;
    const info = library.ask("effect_info", EFFECT_INFO, address);
    const texts = (name: string, count: number) =>
      library.askEach(name, pointer, address, count).map((text) => library.text(text));
    this.identity = address;
    this.url = url;
    this.name = library.text(info.name);
    this.duration = info.duration;
    this.looping = info.looping;
    this.capacity = info.capacity;
    this.emitters = texts("effect_emitter_name", info.emitterCount);
    this.cues = library.askAll("effect_cue_name", pointer, address).map((name) => library.text(name));
    this.warnings = texts("effect_warning", info.warningCount);
    this.parameters = library.askEach("effect_parameter", PARAMETER, address, info.parameterCount).map((parameter) => ({
      name: library.text(parameter.name),
      initial: parameter.initial.slice(0, parameter.componentCount),
      ...(parameter.componentCount === 1 && { range: parameter.range }),
    }));
    this.textures = library
      .askEach("effect_texture", TEXTURE, address, info.textureCount)
      .map(({ bytes, byteCount, path }) =>
        path ? { path: library.text(path) } : loader.holdImage(this, bytes, byteCount),
      );
    this.layers = library
      .askEach("effect_layer", LAYER, address, info.layerCount)
      .map((layer) => copyLayer(library.buffer, layer));
  }

  /** Makes an instance at the origin, and allocates all that it will need. */
  createInstance(options: InstanceOptions = {}): Instance {
    return new Instance(this, options);
  }

  /** All that a WebGL 2 engine needs to draw the compact records of the layer at this place in `layers`. */
  async material(layer: number): Promise<Material> {
    return readMaterial(this.library, this.address, whole(layer, "layer"));
  }

  /** Cuts a decoded image into frames and makes its mipmaps, for the texture at this place in a layer's material. */
  mipmaps(layer: number, texture: number, image: Pixels, limits: TextureLimits): Mipmap[] {
    return makeMipmaps(this.library, [this.address, whole(layer, "layer"), whole(texture, "texture")], image, limits);
  }

  override dispose(): void {
    super.dispose();
    this.loader.releaseImages(this);
  }
}

function copyLayer(memory: ArrayBuffer, layer: ValueOf<typeof LAYER>): Layer {
  const {
    ramps,
    meshPositions,
    meshNormals,
    meshUvs,
    meshColors,
    meshVertexCount,
    meshIndices,
    meshIndexCount,
    ...rest
  } = layer;
  const floats = (address: number, count: number) => new Float32Array(memory, address, count).slice();
  return {
    ...rest,
    ...(ramps !== 0 && { ramps: floats(ramps, 4 * RAMP_WIDTH * 4) }),
    ...(meshPositions !== 0 && {
      mesh: {
        positions: floats(meshPositions, meshVertexCount * 3),
        normals: floats(meshNormals, meshVertexCount * 3),
        uvs: floats(meshUvs, meshVertexCount * 2),
        ...(meshColors !== 0 && { colors: floats(meshColors, meshVertexCount * 4) }),
        indices: new Uint32Array(memory, meshIndices, meshIndexCount).slice(),
      },
    }),
  };
}
