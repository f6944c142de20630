#include <cmath>

#include "serving.h"

namespace kvplan {

TEST_CASE("TensorRT-LLM names what it refuses") {
  CHECK(refusal_names(served_by("trtllm", llama_shape(), "h100", "--config a.yml"), "--config"));
  CHECK(refusal_names(served_by("trtllm", llama_shape(), "h100", "--cp_size 2"), "--cp_size"));
  CHECK(refusal_names(served_by("trtllm", llama_shape(), "mi300x"), "NVIDIA"));
  CHECK(refusal_names(served_by("trtllm", llama_shape(), "t4"), "no memory is left"));
  CHECK(refusal_names(served_by("trtllm", gated_delta_shape(), "h100"), "recurrent state"));
  CHECK(refusal_names(served_by("trtllm", half_windowed_shape("gpt_oss"), "h100"), "trtllm@1.2"));
}

TEST_CASE("TensorRT-LLM takes its fraction of what the trial batch leaves free") {
  const auto pool = [](const std::string& args) {
    return deploy(served_by("trtllm", qwen3_8b_shape(), "rtx-4090", args)).ledger;
  };
  const Bytes logged = scaled(kGiB, 4.03);
  CHECK(pool("").pool_low_bytes < logged);
  CHECK(pool("").pool_high_bytes > logged);
  CHECK(std::abs(pool("").pool_bytes - 2 * pool("--free_gpu_memory_fraction 0.45").pool_bytes) <=
        2);
  // Whole pages of 32 tokens, and every token of a window layer.
  CHECK(served_tokens(with_pool(served_by("trtllm@1.2.1", half_windowed_shape("gpt_oss"), "h100"),
                                kGiB + kMiB)) == 8192);
}

}  // namespace kvplan
