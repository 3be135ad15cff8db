// Kernels for stand-in.test.ts, which clang turns into PTX.
#define KERNEL __attribute__((nvptx_kernel)) void
#define SHARED static __attribute__((address_space(3), loader_uninitialized))
#define THREAD __nvvm_read_ptx_sreg_tid_x()
#define BLOCK __nvvm_read_ptx_sreg_ctaid_x()

__attribute__((noinline)) static double from_lane_xor(double x, int bits) {
  union {
    double whole;
    int halves[2];
  } both = {x};
  for (int i = 0; i < 2; i++) both.halves[i] = __nvvm_shfl_sync_bfly_i32(-1, both.halves[i], bits, 31);
  return both.whole;
}

// Each block of 64 threads leaves the sum of its elements in all of them.
KERNEL block_sums(double *data) {
  SHARED double of_warp[2];
  double sum = data[64 * BLOCK + THREAD];
  for (int bits = 16; bits; bits /= 2) sum += from_lane_xor(sum, bits);
  if (THREAD % 32 == 0) of_warp[THREAD / 32] = sum;
  __syncthreads();
  data[64 * BLOCK + THREAD] = of_warp[0] + of_warp[1];
}

KERNEL shuffles(double *data) {
  int own = THREAD;
  data[own] = __nvvm_shfl_sync_up_i32(-1, own, 3, 0);
  data[32 + own] = __nvvm_shfl_sync_down_i32(-1, own, 3, 31);
  data[64 + own] = __nvvm_shfl_sync_idx_i32(-1, own, 1, (32 - 8) << 8 | 31);
}

KERNEL arithmetic(double *data) {
  static const double table[] = {0.5, -1.5, 2.5};
  double x = data[THREAD] - 60;
  long n = x;
  data[THREAD] = __builtin_fma(__builtin_floor(x / 8), table[THREAD % 3], n / 7 + n % 5 * (n >> 2) + (n < -3 ? 9 : 0));
}

KERNEL misaligned(double *data) { *(double *)((char *)data + 4) = 1; }

KERNEL past_shared(double *data) {
  SHARED volatile double few[4];
  data[0] = few[THREAD];
}

KERNEL divergent(double *data) {
  if (THREAD < 16) __syncthreads();
  else data[THREAD] = from_lane_xor(1, 1);
}
