import type { Effect } from "./effect.js";
import type { Instance } from "./instance.js";
import { Handle, type Library, whole } from "./library.js";
import type { Manager } from "./manager.js";
import { floats, type Vector } from "./packing.js";
import { SHADING_FLOATS } from "./shading.js";
import { BATCH, DRAW_CALL, EXTRA_ROWS, LIGHT, LIGHTS, pointer, RECORDS, TRIANGLES, type ValueOf } from "./structs.js";

/** The camera that draw data is sorted and turned for. Draw its list from this camera only, since effects that it sees apart are merged. */
export interface Camera {
  position: Vector;
  /** The direction that it looks in. */
  forward: Vector;
  /** Roughly toward the top of the picture. The default is +Y. */
  up?: Vector;
  /** The vertical angle of view in degrees. Without one the view is parallel. */
  fieldOfView?: number;
  /** How much of the world a parallel view shows, from bottom to top. */
  heightMetres?: number;
  /** The picture's height, for points, lines and sprites that are measured in pixels. The default is 1080. */
  heightPixels?: number;
}

type OfEffect<T> = Readonly<Omit<T, "effect"> & { effect: Effect }>;

/** Records that one call can draw, and their layer's values now. The fields are those of `MotefxBatch` in motefx.h. */
export interface Batch extends OfEffect<ValueOf<typeof BATCH>> {
  /** The values of a layered material, which follow `shading` in its shader's uniform. A plain one has none. */
  readonly extraRows: Float32Array;
}

/** One of an effect's lights, in the world. The fields are those of `MotefxLight` in motefx.h. */
export type PointLight = Readonly<ValueOf<typeof LIGHT>>;

/** Plain triangles that share their render state. The fields are those of `MotefxDrawCall` in motefx.h. */
export type DrawCall = OfEffect<ValueOf<typeof DRAW_CALL>>;

/** Compact records of eight words each, laid out as motefx.h says. */
export interface Records {
  readonly particles: Uint32Array;
  readonly details: Uint32Array;
  readonly stripPoints: Uint32Array;
  /** In draw order. */
  readonly batches: readonly Batch[];
}

export interface Triangles {
  /** Nine numbers each: the position in the world, U and V from the top left, linear light, and straight alpha. */
  readonly vertices: Float32Array;
  readonly indices: Uint32Array;
  /** In draw order. */
  readonly calls: readonly DrawCall[];
}

const RECORD_WORDS = 8;
const NO_ROWS = new Float32Array();

/** @internal The numbers that each vertex of plain triangles has. */
export const VERTEX_FLOATS = 9;

/**
 * What there is to draw. Keep one and refill it each frame. Its arrays are views of the simulator's memory, which any
 * other call may move, so upload or copy them at once.
 */
export class DrawData extends Handle {
  #effects = new Map<number, Effect>();

  /** @internal */
  constructor(library: Library) {
    super(library, "draw", library.ask("draw_create", pointer));
  }

  /** Replaces its contents with these instances as they are now. Those of one effect are batched and sorted together. */
  fill(instances: readonly Instance[], camera: Camera): void {
    const { library } = this;
    for (const instance of instances) library.own(instance, "an instance");
    const lens = packCamera(camera);
    const handles = Uint32Array.from(instances, (instance) => instance.address);
    library.lend(handles, (list) =>
      library.lend(lens, (seen) =>
        library.call("draw_fill", this.address, list, handles.length, seen, lens.byteLength),
      ),
    );
    this.#effects = new Map(instances.map(({ effect }) => [effect.identity, effect]));
  }

  /** Replaces its contents with those of a manager's effects that share a bit with `layers`, sorted and merged. */
  fillFromManager(manager: Manager, camera: Camera, layers = 0xffffffff): void {
    const [{ library }, lens] = [this, packCamera(camera)];
    library.own(manager, "the manager");
    library.lend(lens, (seen) =>
      library.call("draw_fill_manager", this.address, manager.address, layers, seen, lens.byteLength),
    );
    this.#effects = new Map(manager.effects.map((effect) => [effect.identity, effect]));
  }

  /** The compact records, for particle shaders. */
  records(): Records {
    const { library } = this;
    const records = library.ask("draw_records", RECORDS, this.address);
    const batches = this.#withEffects(library.askEach("draw_batch", BATCH, this.address, records.batchCount)).map(
      (batch, index) => Object.assign(batch, { extraRows: this.#extraRows(index) }),
    );
    const words = (address: number, count: number) => new Uint32Array(library.buffer, address, count * RECORD_WORDS);
    return {
      particles: words(records.particles, records.particleCount),
      details: words(records.details, records.detailCount),
      stripPoints: words(records.stripPoints, records.stripPointCount),
      batches,
    };
  }

  /** The same as plain triangles, for any engine. */
  triangles(): Triangles {
    const { library } = this;
    const triangles = library.ask("draw_triangles", TRIANGLES, this.address);
    return {
      calls: this.#withEffects(library.askEach("draw_call", DRAW_CALL, this.address, triangles.callCount)),
      vertices: new Float32Array(library.buffer, triangles.vertices, triangles.vertexCount * VERTEX_FLOATS),
      indices: new Uint32Array(library.buffer, triangles.indices, triangles.indexCount),
    };
  }

  /** The lights that are on, from the most important to the camera to the least. */
  lights(): PointLight[] {
    const { library } = this;
    const { lights, lightCount } = library.ask("draw_lights", LIGHTS, this.address);
    return Array.from({ length: lightCount }, (_, index) => library.read(LIGHT, lights + index * LIGHT.size));
  }

  #extraRows(batch: number): Float32Array {
    const { floats, rowCount } = this.library.ask("draw_extra_rows", EXTRA_ROWS, this.address, batch);
    return rowCount === 0 ? NO_ROWS : new Float32Array(this.library.buffer, floats, rowCount * 4).slice();
  }

  #withEffects<T extends { effect: number }>(items: T[]): OfEffect<T>[] {
    return items.map((item) => ({ ...item, effect: this.#effects.get(item.effect) as Effect }));
  }
}

/** @internal Fills the shaders' `shading` uniform, which has room for the rows of the batch's material. */
export function writeShading({ shading, extraRows }: Batch, uniform: Float32Array): void {
  uniform.set(Object.values(shading).flat());
  uniform.set(extraRows, SHADING_FLOATS);
}

/** As `MotefxCamera`. */
function packCamera(camera: Camera): Float32Array {
  const { position, forward, up = [0, 1, 0], fieldOfView = 0, heightMetres = 0, heightPixels = 1080 } = camera;
  const vectors = [position, forward, up].flatMap((vector) => [...floats(vector, 3)]);
  const lens = Float32Array.of(...vectors, fieldOfView, heightMetres, 0);
  new Uint32Array(lens.buffer)[lens.length - 1] = whole(Math.round(heightPixels), "heightPixels");
  return lens;
}
