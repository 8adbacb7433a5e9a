import { DataTexture, RGBAIntegerFormat, UnsignedIntType } from "three";
import { ROW_TEXELS } from "../structs.js";

const ROW_WORDS = ROW_TEXELS * 4;

export type RecordTextures = Readonly<Record<"particles" | "details" | "stripPoints", RecordTexture>>;

/** Records in a texture, where a vertex shader can read any of them: a strip needs its neighbours. */
export class RecordTexture {
  /** Materials share it as a uniform, so they follow when the texture is replaced. */
  readonly uniform = { value: create(1) };

  upload(words: Uint32Array): void {
    if (words.length === 0) return;
    const rows = Math.ceil(words.length / ROW_WORDS);
    if (rows > this.uniform.value.image.height) {
      this.dispose();
      this.uniform.value = create(Math.ceil(rows * 1.25));
    }
    (this.uniform.value.image.data as Uint32Array).set(words);
    this.uniform.value.needsUpdate = true;
  }

  dispose(): void {
    this.uniform.value.dispose();
  }
}

function create(rows: number): DataTexture {
  const texture = new DataTexture(
    new Uint32Array(rows * ROW_WORDS),
    ROW_TEXELS,
    rows,
    RGBAIntegerFormat,
    UnsignedIntType,
  );
  texture.needsUpdate = true;
  return texture;
}
