// The primitives on a real card. Include primitives.h, not this.
#pragma once

namespace kvplan::kernels {

constexpr unsigned kAllLanes = 0xffffffff;

KVPLAN_DEVICE int thread_index() { return threadIdx.x; }
KVPLAN_DEVICE int block_index() { return blockIdx.x; }
KVPLAN_DEVICE int block_threads() { return blockDim.x; }
KVPLAN_DEVICE int grid_blocks() { return gridDim.x; }
KVPLAN_DEVICE void block_barrier() { __syncthreads(); }

KVPLAN_DEVICE float shuffle_xor(float value, int lane_mask) {
  return __shfl_xor_sync(kAllLanes, value, lane_mask);
}

KVPLAN_DEVICE std::uint64_t shuffle(std::uint64_t value, int source_lane) {
  return __shfl_sync(kAllLanes, value, source_lane);
}

KVPLAN_DEVICE bool any_lane(bool condition) { return __any_sync(kAllLanes, condition); }

KVPLAN_DEVICE SharedAddress shared_base() {
  extern __shared__ __align__(kLineBytes) unsigned char shared_memory[];
  return static_cast<SharedAddress>(__cvta_generic_to_shared(shared_memory));
}

KVPLAN_DEVICE Floats load_shared(SharedAddress address) {
  Floats v;
  asm volatile("ld.shared.v4.f32 {%0, %1, %2, %3}, [%4];"
               : "=f"(v[0]), "=f"(v[1]), "=f"(v[2]), "=f"(v[3])
               : "r"(address)
               : "memory");
  return v;
}

KVPLAN_DEVICE void store_shared(SharedAddress address, const Floats& v) {
  asm volatile("st.shared.v4.f32 [%0], {%1, %2, %3, %4};" ::"r"(address), "f"(v[0]), "f"(v[1]),
               "f"(v[2]), "f"(v[3])
               : "memory");
}

KVPLAN_DEVICE void copy_async(SharedAddress target, std::uint64_t source, bool live) {
  asm volatile(
      "{\n"
      ".reg .pred ignore;\n"
      "setp.eq.u32 ignore, %2, 0;\n"
      "cp.async.cg.shared.global.L2::128B [%0], [%1], 16, ignore;\n"
      "}" ::"r"(target),
      "l"(source), "r"(static_cast<unsigned>(live))
      : "memory");
}

KVPLAN_DEVICE void commit_copies() { asm volatile("cp.async.commit_group;" ::: "memory"); }

// The instruction takes a constant, and the depth of the ring depends on the card.
KVPLAN_DEVICE void wait_copies(int pending) {
  static_assert(kMaxStages == 4);
  asm volatile("cp.async.wait_group 2;" ::: "memory");
  if (pending < 2) asm volatile("cp.async.wait_group 1;" ::: "memory");
  if (pending < 1) asm volatile("cp.async.wait_group 0;" ::: "memory");
}

KVPLAN_DEVICE Words load_matrices(SharedAddress row) {
  Words m;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(m[0]), "=r"(m[1]), "=r"(m[2]), "=r"(m[3])
               : "r"(row)
               : "memory");
  return m;
}

KVPLAN_DEVICE Words load_matrices_transposed(SharedAddress row) {
  Words m;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(m[0]), "=r"(m[1]), "=r"(m[2]), "=r"(m[3])
               : "r"(row)
               : "memory");
  return m;
}

KVPLAN_DEVICE void multiply_add(Element element, Floats& c, const Words& a, Pairs b) {
  if (element == Element::kBf16) {
    asm volatile(
        "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b.first), "r"(b.second));
  } else {
    asm volatile(
        "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b.first), "r"(b.second));
  }
}

// cvt puts its first source in the upper half.
KVPLAN_DEVICE Pair round_pair(Element element, float first, float second) {
  Pair pair;
  if (element == Element::kBf16) {
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
  } else {
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
  }
  return pair;
}

KVPLAN_DEVICE std::uint32_t swap_middle_bytes(std::uint32_t word) {
  return __byte_perm(word, 0, 0x3120);
}

// sm_89 has the conversion too, but CUDA 12.0 cannot assemble it there.
#if __CUDA_ARCH__ >= 900 || \
    (__CUDA_ARCH__ == 890 && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1201)
KVPLAN_DEVICE Pairs widen_fp8(std::uint32_t word) {
  Pairs pairs;
  asm("{\n"
      ".reg .b16 low, high;\n"
      "mov.b32 {low, high}, %2;\n"
      "cvt.rn.f16x2.e4m3x2 %0, low;\n"
      "cvt.rn.f16x2.e4m3x2 %1, high;\n"
      "}"
      : "=r"(pairs.first), "=r"(pairs.second)
      : "r"(word));
  return pairs;
}
KVPLAN_DEVICE float fp8_divisor() { return 1; }
#else
KVPLAN_DEVICE Pairs widen_fp8(std::uint32_t word) { return shift_fp8(word); }
KVPLAN_DEVICE float fp8_divisor() { return kShiftedFp8Divisor; }
#endif

KVPLAN_DEVICE float fast_exp2(float x) {
  float y;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x));
  return y;
}

KVPLAN_DEVICE float fast_log2(float x) { return __log2f(x); }

KVPLAN_DEVICE Words load_streaming(std::uint64_t address) {
  Words v;
#if __CUDA_ARCH__ >= 800
  asm volatile("ld.global.nc.L1::no_allocate.L2::128B.v4.u32 {%0, %1, %2, %3}, [%4];"
#else
  asm volatile("ld.global.nc.v4.u32 {%0, %1, %2, %3}, [%4];"
#endif
               : "=r"(v[0]), "=r"(v[1]), "=r"(v[2]), "=r"(v[3])
               : "l"(address));
  return v;
}

KVPLAN_DEVICE void atomic_add(std::uint32_t* total, std::uint32_t value) {
  atomicAdd(total, value);
}

}  // namespace kvplan::kernels
