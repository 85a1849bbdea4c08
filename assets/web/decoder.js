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
  /** Who gets each frame, by its timestamp. */
  #waiting = new Map();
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
        this.#waiting.set(this.#frames, resolve);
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
    this.#video = new VideoDecoder({ output: (frame) => this.#deliver(frame), error: (error) => this.#fail(error) });
    this.#video.configure(videoConfig);
  }

  /** A frame that nobody waits for, such as one of a closed stream, must not take the next one's place. */
  #deliver(frame) {
    const resolve = this.#waiting.get(frame.timestamp);
    if (this.#waiting.delete(frame.timestamp)) resolve(frame);
    else frame.close();
  }

  #close() {
    if (this.#video?.state === "configured") this.#video.close();
    this.#video = null;
    for (const resolve of this.#waiting.values()) resolve(null);
    this.#waiting.clear();
  }

  #fail(error) {
    // A browser takes the decoder from a page that has not used it for a while. A new stream mends that.
    this.#hasFailed = this.#video !== null && error.name !== "QuotaExceededError";
    this.#close();
    this.#onFailure();
  }
}
