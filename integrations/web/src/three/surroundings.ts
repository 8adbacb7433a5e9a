import { Color, type Texture, Vector3 } from "three";

/** What effects know of the scene around them. Share one between objects, and change it at any time. */
export class Surroundings {
  /** The direction toward the light that shades materials with `lighting`, in the world. */
  readonly lightDirection = new Vector3(0.4, 0.8, 0.45);
  /** What a surface that faces the light receives. */
  readonly lightColor = new Color(0.85, 0.85, 0.85);
  /** What every surface receives. */
  readonly ambient = new Color(0.2, 0.2, 0.2);
  /** The depth of the scene without its effects, from an earlier pass. Without it, soft particles are hard and decals lie flat. */
  depth: Texture | null = null;
  /**
   * The depth of a pass that has the effects' own solids too. A layer that is drawn after a solid one of its effect reads
   * it in place of `depth`, so that smoke fades against debris, while a decal that lies under the debris ignores that.
   */
  depthWithSolids: Texture | null = null;
  /**
   * The colour of that pass. With it, distorting particles bend only that. Without it, each distorting emitter copies
   * the picture that has been drawn so far, and bends all of it.
   */
  color: Texture | null = null;
}
