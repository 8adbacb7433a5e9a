// Copies of the picture that is being drawn, for distorting particles to read. All objects share them.

import { FramebufferTexture, LinearFilter, type Texture, type WebGLRenderer, WebGLRenderTarget } from "three";

/** One for each render target, and for each renderer's canvas. */
const copies = new Map<WebGLRenderTarget | WebGLRenderer, WebGLRenderTarget | FramebufferTexture>();
let users = 0;

/** Keeps the copies between frames, until every user has let go. */
export function holdPictureCopies(): { dispose(): void } {
  users++;
  return {
    dispose() {
      if (--users === 0) for (const source of copies.keys()) forget(source);
    },
  };
}

/** What the renderer has drawn so far into its target, which has this size. */
export function copyPicture(renderer: WebGLRenderer, width: number, height: number): Texture {
  const target = renderer.getRenderTarget();
  const source = target ?? renderer;
  let copy = copies.get(source);
  if (copy?.width !== width || copy.height !== height) {
    forget(source);
    copy = target ? copyFor(target) : new FramebufferTexture(width, height);
    copies.set(source, copy);
  }
  if (copy instanceof FramebufferTexture) {
    copy.minFilter = copy.magFilter = LinearFilter;
    renderer.copyFramebufferToTexture(copy);
    return copy;
  }
  // Only a blit can read a multisampled target, and three.js has no call for one in the middle of a render.
  const gl = renderer.getContext() as WebGL2RenderingContext;
  const drawing: WebGLFramebuffer | null = gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING);
  renderer.initRenderTarget(copy);
  const { __webglFramebuffer } = renderer.properties.get(copy) as { __webglFramebuffer: WebGLFramebuffer };
  renderer.state.bindFramebuffer(gl.READ_FRAMEBUFFER, drawing);
  renderer.state.bindFramebuffer(gl.DRAW_FRAMEBUFFER, __webglFramebuffer);
  gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, gl.COLOR_BUFFER_BIT, gl.NEAREST);
  renderer.state.bindFramebuffer(gl.FRAMEBUFFER, drawing);
  return copy.texture;
}

function copyFor(target: WebGLRenderTarget): WebGLRenderTarget {
  const { type, format, internalFormat, colorSpace } = target.texture;
  const copy = new WebGLRenderTarget(target.width, target.height, { depthBuffer: false });
  Object.assign(copy.texture, { type, format, internalFormat, colorSpace });
  target.addEventListener("dispose", forgetDisposed);
  return copy;
}

function forgetDisposed({ target }: { target: object }): void {
  forget(target as WebGLRenderTarget);
}

function forget(source: WebGLRenderTarget | WebGLRenderer): void {
  copies.get(source)?.dispose();
  copies.delete(source);
}
