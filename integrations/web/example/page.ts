// Plays the library, with a picker and a slider for each of an effect's numbers.

import { type Parameter, Runtime } from "motefx";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { Show } from "./show.js";
import type { Entry } from "./site.js";
import { Stage } from "./stage.js";

const element = <T extends HTMLElement>(selector: string) => document.querySelector(selector) as T;
const [picker, canvas] = [element<HTMLSelectElement>("#picker"), element<HTMLCanvasElement>("canvas")];

const runtime = await Runtime.load();
const library: Entry[] = await (await fetch("library.json")).json();
const stage = new Stage(canvas);
let playing: { show: Show; controls: OrbitControls } | undefined;

function slider({ name, initial, range }: Parameter, show: Show): HTMLElement[] {
  if (!range) return [];
  const [label, input] = [document.createElement("label"), document.createElement("input")];
  Object.assign(input, { type: "range", min: range[0], max: range[1], step: "any", value: initial[0] });
  input.addEventListener("input", () => show.object.instance.setParameter(name, input.valueAsNumber));
  label.append(name, input);
  return [label];
}

async function pick(): Promise<void> {
  const entry = library.find(({ file }) => file === picker.value) as Entry;
  const show = await Show.load(runtime, `effects/${entry.file}.json`, stage.surroundings);
  // Another may have been picked while this one loaded.
  if (picker.value !== entry.file) return show.dispose();
  playing?.show.dispose();
  playing?.controls.dispose();
  playing = { show, controls: new OrbitControls(show.camera, canvas) };
  playing.controls.target.copy(show.target);
  playing.controls.update();
  history.replaceState(null, "", `#${entry.file}`);
  element("#about").textContent = entry.description;
  const { parameters } = show.object.instance.effect;
  element("#parameters").replaceChildren(...parameters.flatMap((parameter) => slider(parameter, show)));
  picker.selectedOptions[0]?.scrollIntoView({ block: "nearest" });
}

function report(error: Error): void {
  element("#about").textContent = error.message;
}

for (const category of new Set(library.map((entry) => entry.category).sort())) {
  const group = Object.assign(document.createElement("optgroup"), { label: category });
  group.append(
    ...library.filter((entry) => entry.category === category).map(({ name, file }) => new Option(name, file)),
  );
  picker.append(group);
}
picker.value = library.some(({ file }) => `#${file}` === location.hash) ? location.hash.slice(1) : "fire";
picker.addEventListener("change", () => pick().catch(report));
pick().catch(report);

let last = 0;
stage.renderer.setAnimationLoop((now) => {
  const seconds = Math.max(now - last, 0) / 1000;
  last = now;
  if (!playing) return;
  const { instance } = playing.show.object;
  if (instance.finished) instance.restart();
  stage.resize(canvas.clientWidth, canvas.clientHeight, devicePixelRatio);
  // A slow frame slows the effect, so that a short one is not missed.
  stage.render(playing.show, Math.min(seconds, 0.1));
  element("#count").textContent = `${instance.live.toLocaleString()} particles`;
});
