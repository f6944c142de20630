#pragma once

#include <string_view>

namespace kvplan {

// Flags of SGLang 0.4 to 1.0 that change neither the weights nor the pools. Kernels and graphs are
// among them, since their memory is taken after the pools, from outside the fraction.
inline constexpr std::string_view kSglangHarmlessFlags =
    // The model's name, and loading it
    "--model --model-path --revision --served-model-name --trust-remote* --load-format "
    "--download-dir --model-loader-extra-config --model-checksum --model-impl --model-source "
    "--weight-loader-* --weight-version --delete-ckpt-after-loading --quantization-param-path "
    "--startup-weight-load-mode "
    // The server
    "--host --port --api-key --admin-api-key --ssl-* --enable-ssl-refresh --grpc-* --enable-http2 "
    "--http2-* --fastapi-root-path --skip-server-warmup --warmups --file-storage-* "
    "--watchdog-timeout --soft-watchdog-timeout --sleep-on-idle --random-seed --numa-node --gc-* "
    "--base-gpu-id --gpu-id-step --use-ray --nnodes --node-rank --dist-* --nccl-port "
    "--nccl-init-addr --enable-p2p-check --load-balance-method --enable-response-store "
    // Text in and out
    "--tokenizer-* --detokenizer-* --skip-tokenizer-init --chat-template --hf-chat-template-name "
    "--completion-template --default-chat-template-kwargs --trust-request-chat-template "
    "--reasoning-parser --tool-call-parser --tool-server --sampling-* --preferred-sampling-params "
    "--grammar-backend --constrained-json-* --allow-auto-truncate --stream-* "
    "--incremental-streaming-output --return-* --enable-custom-logit-processor "
    "--enable-dynamic-batch-tokenizer --dynamic-batch-* --enable-tokenizer-batch-encode "
    "--disable-tokenizer-batch-decode --strip-thinking-cache --enable-strict-thinking "
    "--disable-outlines-disk-cache --allowed-* --media-url-* --limit-mm-data-per-request "
    "--mm-attention-backend --mm-process-config --mm-max-concurrent-calls "
    "--mm-per-request-timeout --image-processor-backend --disable-fast-image-processor "
    // Logs and metrics
    "--log-* --enable-metrics* --enable-mfu-metrics --enable-cache-report --bucket-* "
    "--decode-log-interval --show-time-cost --crash-dump-folder --collect-tokens-histogram "
    "--enable-request-time-stats-logging --kv-events-config --enable-trace --trace-modules "
    "--otlp-* --export-metrics-* --extra-metric-labels --uvicorn-* --prompt-tokens-buckets "
    "--generation-tokens-buckets "
    // Scheduling
    "--schedule-* --max-queued-requests --prefill-max-requests --enable-mixed-chunk "
    "--enable-dynamic-chunking --enable-priority-scheduling --priority-* "
    "--disable-priority-preemption --default-priority-value --retraction-policy "
    "--radix-eviction-policy* --num-continuous-decode-steps --scheduler-recv-interval "
    "--enable-prefill-delayer --prefill-delayer-* --disable-chunked-prefix-cache "
    "--pp-max-micro-batch-size --max-micro-batch-size --pp-async-batch-depth "
    "--mamba-track-interval "
    // Caches in host memory
    "--enable-hierarchical-cache --enable-hicache --hicache-* --enable-lmcache --lmcache-* "
    // Kernels and graphs
    "--prefill-attention-backend --moe-runner-backend --fp8-gemm-* --fp4-gemm-* "
    "--bf16-gemm-backend --mamba-backend --triton-attention-* --flashinfer-mla-* "
    "--flashinfer-allreduce-fusion-backend --enable-flashinfer-allreduce-fusion "
    "--enable-aiter-allreduce-fusion --disable-flashinfer-autotune --enable-flashinfer-mla "
    "--enable-fused-* --enable-tf32-matmul --enable-nan-detection --enable-torch-compile "
    "--torch-compile-max-bs --disable-cuda-graph-padding --enable-cudagraph-gc "
    "--disable-custom-all-reduce --disable-shared-experts-fusion "
    // Experts weigh the same whether they are dealt out or sliced
    "--ep --ep-size --expert-parallel-size --enable-ep-moe --speculative-ngram-* "
    "--speculative-accept-* --speculative-attention-mode --speculative-draft-attention-backend "
    "--speculative-draft-model-revision --speculative-moe-runner-backend";

}  // namespace kvplan
