import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loggingStandIn, standIn } from "../support/stand-in.ts";
import { output, run } from "../support/tools.ts";

const NVPTX = ["--target=nvptx64-nvidia-cuda", "-march=sm_70", "-Xclang", "-target-feature", "-Xclang", "+ptx63"];
const ptx = output("clang-18", [...NVPTX, "-O2", "-S", "-o", "-", join(import.meta.dirname, "kernels.c")]);

/** `data` is 0 to 127 on the host, and `buffer` has room for that on the device. */
const PRELUDE = `
import sys
from ctypes import *
from driver import Driver, DriverError
sys.excepthook = lambda kind, error, _: print(error, file=sys.stderr)
driver = Driver()
call, module, function, buffer = driver.call, c_void_p(), c_void_p(), c_uint64()
data, size = (c_double * 128)(*range(128)), c_size_t(1024)
context = c_void_p()
call("cuDevicePrimaryCtxRetain", byref(context), 0)
call("cuCtxSetCurrent", context)
call("cuModuleLoadDataEx", byref(module), sys.stdin.buffer.read(), 0, None, None)
call("cuMemAlloc_v2", byref(buffer), size)
def launch(name, grid=(1, 1, 1), block=(32, 1, 1), on=buffer):
    call("cuModuleGetFunction", byref(function), module, name.encode())
    call("cuMemcpy", buffer, data, size)
    call("cuLaunchKernel", function, *grid, *block, 0, None, pointer(pointer(on)), None)
    call("cuMemcpy", data, buffer, size)
    print(list(data))
`;

const drive = (code, env = standIn(), stdin = ptx) =>
  run("python3", ["-S", "-c", `${PRELUDE}${code}\ncall("cuMemFree_v2", buffer)`], {
    cwd: join(import.meta.dirname, "runner"),
    env,
    stdin,
  });

const upTo = (count, item) => Array.from({ length: count }, (_, i) => item(i));

describe("running PTX", () => {
  const result = (code) => {
    const { stdout, ...rest } = drive(code);
    expect(rest).toEqual({ status: 0, stderr: "" });
    return JSON.parse(stdout);
  };

  test("threads meet at barriers and at shuffles, inside calls too", () => {
    expect(result('launch("block_sums", (2, 1, 1), (64, 1, 1))')).toEqual(upTo(128, (i) => (i < 64 ? 2016 : 6112)));
  });

  test("shuffles keep to their segments", () => {
    expect(result('launch("shuffles")').slice(0, 96)).toEqual([
      ...upTo(32, (i) => (i < 3 ? i : i - 3)),
      ...upTo(32, (i) => (i > 28 ? i : i + 3)),
      ...upTo(32, (i) => i - (i % 8) + 1),
    ]);
  });

  test("arithmetic, conversions and tables", () => {
    const expected = (n, i) =>
      Math.floor(n / 8) * [0.5, -1.5, 2.5][i % 3] + Math.trunc(n / 7) + (n % 5) * (n >> 2) + (n < -3 ? 9 : 0);
    expect(result('launch("arithmetic", block=(128, 1, 1))')).toEqual(upTo(128, (i) => expected(i - 60, i)));
  });

  test("an unknown instruction is refused", () => {
    const { stderr } = drive("", standIn(), ptx.replace("fma.rn.f64", "fma.rz.f64"));
    expect(stderr).toMatch(/unknown instruction fma.rz.f64\ncuModuleLoadDataEx: CUDA_ERROR_INVALID_PTX/);
  });
});

test.for([
  ['launch("block_sums", (3, 1, 1), (64, 1, 1))', /block \(2, 0, 0\).*stray.*\ncuMemcpy: CUDA_ERROR_ILLEGAL_ADDRESS/],
  ['launch("shuffles", on=c_uint64(addressof(data)))', /CUDA_ERROR_ILLEGAL_ADDRESS/],
  ['launch("past_shared")', /thread \(4, 0, 0\): stray/],
  ['launch("misaligned")', /CUDA_ERROR_MISALIGNED_ADDRESS/],
  ['launch("divergent")', /a shuffle waits for a lane at a barrier/],
  ['launch("absent")', /CUDA_ERROR_NOT_FOUND/],
  ['launch("shuffles", (0, 1, 1))', /cuLaunchKernel: CUDA_ERROR_INVALID_VALUE/],
  ['launch("shuffles", (1, 65536, 1))', /cuLaunchKernel: CUDA_ERROR_INVALID_VALUE/],
  ['launch("shuffles", block=(64, 32, 1))', /cuLaunchKernel: CUDA_ERROR_INVALID_VALUE/],
  ['call("cuModuleUnload", module); launch("shuffles")', /CUDA_ERROR_INVALID_HANDLE/],
  ['call("cuCtxSetCurrent", None)', /CUDA_ERROR_INVALID_CONTEXT/],
  ['call("cuMemAlloc_v2", byref(buffer), c_size_t(0))', /cuMemAlloc_v2: CUDA_ERROR_INVALID_VALUE/],
  ['call("cuMemFree_v2", buffer)', /cuMemFree_v2: CUDA_ERROR_INVALID_VALUE/],
  ['call("cuMemcpy", data, c_uint64(buffer.value + 8), size)', /cuMemcpy: CUDA_ERROR_INVALID_VALUE/],
])("%s fails", ([code, says]) => {
  expect(drive(code)).toMatchObject({ status: 1, stderr: expect.stringMatching(says) });
});

test("nothing works before cuInit", () => {
  const code = "from ctypes import *; print(CDLL('libcuda.so.1').cuDeviceGetCount(byref(c_int())))";
  expect(output("python3", ["-S", "-c", code], { env: standIn() })).toBe("3\n");
});

test("the host cannot read device memory", () => {
  expect(drive("string_at(buffer.value, 8)").status).toBeGreaterThan(128);
});

test("a leak is reported at exit", () => {
  expect(drive("sys.exit()")).toMatchObject({ status: 99, stderr: "stand-in: 1 allocations were never freed\n" });
});

test.for([
  [{ STAND_IN_NO_DEVICE: "1" }, "cuInit: CUDA_ERROR_NO_DEVICE\n"],
  [{ STAND_IN_MEMORY: "1023" }, "cuMemAlloc_v2: CUDA_ERROR_OUT_OF_MEMORY\n"],
  [{ STAND_IN_FAIL: "cuMemcpy:2:719" }, "cuMemcpy: CUDA_ERROR_LAUNCH_FAILED\n"],
])("%j plays a failure", ([settings, stderr]) => {
  expect(drive('launch("shuffles")', standIn(settings))).toEqual({ status: 1, stdout: "", stderr });
});

test("the log has each call, and the bytes copied", () => {
  const { env, calls } = loggingStandIn();
  drive('launch("shuffles")', env);
  expect(calls().slice(-4)).toEqual([
    "cuMemcpy host-to-device 1024",
    "cuLaunchKernel shuffles 1x1x1 32x1x1",
    "cuMemcpy device-to-host 1024",
    "cuMemFree",
  ]);
});
