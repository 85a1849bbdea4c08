// Turns the server's parcels into images that a canvas can draw.

/** As src/core/yuv.h and src/web/video_encoder.cpp make it. */
const videoConfig = {
  codec: "vp09.00.10.08",
  optimizeForLatency: true,
  // A hardware decoder may hold frames back until later ones come, and here none may.
  hardwareAcceleration: "prefer-software",
  colorSpace: { primaries: "bt709", transfer: "iec61966-2-1", matrix: "smpte170m", fullRange: false },
};

class PictureDecoder {
  #video = null;
  #waiting = [];
  #frames = 0;
  #hasFailed = false;
  #onFailure;

  /** `onFailure` is called if video turns out not to work after all. */
  constructor(onFailure) {
    this.#onFailure = onFailure;
  }

  /** Why there can be no video; empty if there can. */
  async whyNoVideo() {
    if (!isSecureContext) return "browsers decode video only over HTTPS or from localhost";
    if (this.#hasFailed) return "this browser failed to decode the video";
    const answer = await window.VideoDecoder?.isConfigSupported(videoConfig).catch(() => null);
    return answer?.supported ? "" : "this browser does not decode VP9 with WebCodecs";
  }

  /** Gives the `image`, which must be closed, the `width` and `height` to draw it at, and the `form` that it came in. */
  async decode(parcel) {
    const { kind, bytes, width, height } = parcel;
    if (kind === "key" || kind === "delta") {
      const image = await this.#decodeFrame(parcel);
      return image && { image, width, height, form: image.displayWidth < width ? "reduced video" : "video" };
    }
    const blob = new Blob([bytes]);
    try {
      const [image, start] = await Promise.all([createImageBitmap(blob, { colorSpaceConversion: "none" }), blob.slice(0, 4).text()]);
      return { image, width: image.width, height: image.height, form: start.endsWith("PNG") ? "lossless" : "JPEG" };
    } catch {
      announce("This browser cannot decode the picture; try a smaller size.");
      return null;
    }
  }

  #decodeFrame({ kind, bytes }) {
    if (this.#hasFailed) return null;
    return new Promise((resolve) => {
      try {
        if (kind === "key") this.#open();
        this.#waiting.push(resolve);
        this.#video.decode(new EncodedVideoChunk({ type: kind, timestamp: this.#frames++, data: bytes }));
      } catch (error) {
        resolve(null);
        this.#fail(error);
      }
    });
  }

  /** Each stream has a decoder of its own, as it may have another size. */
  #open() {
    this.#close();
    const waiting = this.#waiting;
    this.#video = new VideoDecoder({ output: (frame) => waiting.shift()(frame), error: (error) => this.#fail(error) });
    this.#video.configure(videoConfig);
  }

  #close() {
    if (this.#video?.state === "configured") this.#video.close();
    this.#video = null;
    for (const resolve of this.#waiting.splice(0)) resolve(null);
  }

  #fail(error) {
    // A browser takes the decoder from a page that has not used it for a while. A new stream mends that.
    this.#hasFailed = this.#video !== null && error.name !== "QuotaExceededError";
    this.#close();
    this.#onFailure();
  }
}
