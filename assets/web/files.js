// Files to and from this computer. They go through the link, at its pace, so the picture goes on meanwhile.

/** With the byte that marks it, a piece is the longest message that the server takes. */
const uploadPieceBytes = 4095;
const readAheadBytes = 1 << 20;
const leastUploadWindow = 12288;

function download(blob, name) {
  const href = URL.createObjectURL(blob);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** A parcel that holds a file starts with its name. */
const nameIn = ({ bytes }) => new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
const fileIn = (parcel) => ({ name: nameIn(parcel), blob: new Blob([parcel.bytes.subarray(parcel.bytes.indexOf(0) + 1)]) });
const sizeText = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);

function showTransfer(id, text, share) {
  byId(id).hidden = text === "";
  byId(id).querySelector("span").textContent = text;
  byId(id).querySelector("progress").value = share;
}

function showDownload(parcel) {
  if (parcel.isCancelled) return;
  const text = parcel.received < parcel.length ? `Downloading ${nameIn(parcel)}, ${sizeText(parcel.length)}` : "";
  showTransfer("download", text, parcel.received / parcel.length);
  byId("cancel-download").onclick = () => {
    parcel.isCancelled = true;
    link.send("download", { cancel: true });
    showTransfer("download", "", 0);
  };
}

function saveDownload(parcel) {
  if (parcel.isCancelled) return;
  const { name, blob } = fileIn(parcel);
  download(blob, name);
  announce(`Downloaded ${name}`);
}

class Uploader {
  #count = 0;
  #current = null;

  constructor() {
    byId("cancel-upload").onclick = () => {
      link.send("upload", { cancel: true });
      this.stop("it was cancelled");
    };
    for (const use of ["preset", "state", "open"]) {
      const input = byId(`${use}-file`);
      byId(`upload-${use}`).onclick = () => input.click();
      input.onchange = () => {
        if (input.files.length > 0) this.start(input.files[0], use);
        // Choosing the same file again must count as a change.
        input.value = "";
      };
    }
  }

  start(file, use) {
    if (this.#current !== null) return announce(`${this.#current.file.name} is still being uploaded`);
    const number = ++this.#count;
    this.#current = { file, number, sent: 0, allowed: 0, unsent: [], isSending: false, startedAt: performance.now(), reports: [] };
    link.send("upload", { name: file.name, size: file.size, use, number });
    showTransfer("upload", `Uploading ${file.name}, ${sizeText(file.size)}`, 0);
  }

  stop(reason = "") {
    if (this.#current !== null && reason !== "") announce(`${this.#current.file.name} was not uploaded: ${reason}`);
    this.#current = null;
    showTransfer("upload", "", 0);
  }

  /** The server has taken so much. A little more may be under way than it takes in a round trip, so no queue forms. */
  follow({ number, received, outcome }) {
    const upload = this.#current;
    if (number !== upload?.number) return;
    if (outcome !== null) {
      announce(outcome);
      return this.stop();
    }
    const now = performance.now();
    upload.roundTrip ??= now - upload.startedAt;
    upload.reports.push({ at: now, received });
    while (upload.reports[0].at < now - upload.roundTrip - 10) upload.reports.shift();
    upload.allowed = Math.min(upload.file.size, received + leastUploadWindow + received - upload.reports[0].received);
    showTransfer("upload", `Uploading ${upload.file.name}, ${sizeText(upload.file.size)}`, received / upload.file.size);
    if (!upload.isSending) this.#send(upload);
  }

  async #send(upload) {
    upload.isSending = true;
    try {
      while (upload.sent < upload.allowed && upload === this.#current) {
        if (upload.unsent.length === 0) {
          upload.unsent = new Uint8Array(await upload.file.slice(upload.sent, upload.sent + readAheadBytes).arrayBuffer());
          if (upload.unsent.length === 0) throw new Error("it ends early");
          continue;
        }
        const piece = upload.unsent.subarray(0, uploadPieceBytes);
        link.sendUploaded(piece);
        upload.sent += piece.length;
        upload.unsent = upload.unsent.subarray(piece.length);
      }
      upload.isSending = false;
    } catch {
      if (upload !== this.#current) return;
      link.send("upload", { cancel: true });
      this.stop("it is a folder, or it changed while it was being read");
    }
  }
}
