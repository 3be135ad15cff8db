// The compiler's side of the page. It answers a request with replies, of which the last is `done`.
import type { Request, Send } from "../messages.ts";
import { levelLists } from "./pass-lists.ts";
import { problemsIn } from "./problems.ts";
import { runProgram } from "./run.ts";
import { climb } from "./staircase.ts";

const send: Send = (reply) => postMessage(reply);

function answer(request: Request): number {
  if (request.kind === "levels") {
    send({ kind: "levels", lists: levelLists(request.cpu) });
    return 0;
  }
  try {
    if (request.kind === "run") return runProgram(request, send);
    climb(request.program, send);
    return 0;
  } catch (error) {
    for (const problem of problemsIn(error, request.program)) send({ kind: "problem", problem });
    return 1;
  }
}

addEventListener("message", ({ data }: MessageEvent<Request>) => send({ kind: "done", status: answer(data) }));
