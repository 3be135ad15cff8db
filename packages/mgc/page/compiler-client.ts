import type { Reply, Request } from "./messages.ts";

/** The bundle of compiler/worker.ts. */
declare const WORKER_SOURCE: string;

const workerUrl = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));

/** A worker that does one thing at a time. A new request abandons the one before. */
export class CompilerClient {
  isBusy = false;
  private worker: Worker | undefined;

  ask(request: Request, receive: (reply: Reply) => void): void {
    this.stop();
    this.worker ??= new Worker(workerUrl);
    this.isBusy = true;
    this.worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if (data.kind === "done") this.isBusy = false;
      receive(data);
    };
    this.worker.onerror = ({ message = "the compiler could not be started" }) => {
      this.stop();
      receive({ kind: "problem", problem: { severity: "error", message, report: message } });
      receive({ kind: "done", status: 1 });
    };
    this.worker.postMessage(request);
  }

  stop(): void {
    if (!this.isBusy || !this.worker) return;
    this.worker.onmessage = null;
    this.worker.terminate();
    this.worker = undefined;
    this.isBusy = false;
  }
}
