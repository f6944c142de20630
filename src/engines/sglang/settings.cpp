#include "engines/sglang/settings.h"

#include <algorithm>
#include <utility>

#include "core/cache.h"
#include "core/text.h"
#include "engines/engine.h"
#include "engines/flags.h"
#include "engines/model_traits.h"
#include "engines/sglang/harmless.h"
#include "engines/torch/config_overrides.h"
#include "engines/torch/served_weights.h"

namespace kvplan {
namespace {

// Reads the flags into settings, and repeats each one that matters for the launch command.
class SglangReader {
 public:
  explicit SglangReader(const Query& query)
      : query_(query), rules_(*query.engine), flags_(query.engine_args) {}

  SglangSettings read() && {
    read_model();
    read_parallel();
    read_scheduler();
    read_cache();
    read_states();
    read_speculation();
    for (const std::string_view name :
         {"SGLANG_ENABLE_POST_CAPTURE_KV_SIZING", "SGLANG_PP_LAYER_PARTITION",
          "SGLANG_OPT_MAMBA_SKIP_DECODE_LOCK", "SGLANG_MAMBA_SSM_DTYPE"})
      if (flags_.environment(name).value_or("0") != "0")
        reject("kvplan does not model {}; drop it and give the logged pool with --kv-pool", name);
    flags_.finish("SGLang", kSglangHarmlessFlags);
    s_.flags = flags_.kept_flags();
    return std::move(s_);
  }

 private:
  template <typename T>
  void emit(std::string_view name, const T& value) {
    flags_.keep({std::string(name), fmt::format("{}", value)});
  }
  std::optional<std::string> text(std::string_view name) { return flags_.keep_text({name}); }
  std::optional<Count> count(std::string_view name) { return flags_.keep_count({name}); }
  bool is_on(std::string_view name) { return flags_.keep_toggle(name).value_or(false); }
  bool environment_sets(std::string_view name) const {
    const std::string value = lower_case(flags_.environment(name).value_or(""));
    return value == "1" || value == "true";
  }
  double positive(std::string_view name, double fallback, double most) {
    const double value = text(name) ? *flags_.number({name}) : fallback;
    if (value <= 0 || value > most) reject("{} must be above 0 and at most {}", name, most);
    return value;
  }
  void allow_only(std::string_view name, std::string_view value) {
    if (const auto given = flags_.text({name}); given && *given != value)
      reject("kvplan models SGLang's {} only as {}, not {}", name, value, in_quotes(*given));
  }

  // SGLang does not always raise its limit with an override, so the command lifts it.
  void read_overrides() {
    constexpr std::string_view kFlag = "--json-model-override-args";
    const auto json = text(kFlag);
    const ContextOverride change = json ? read_context_override(kFlag, *json) : ContextOverride{};
    if (change.positions || change.factor) s_.exceeds_model_allowed = true;
  }

  void read_model() {
    wide_ = text("--dtype").value_or("auto").starts_with("float3") ||
            flags_.text({"--dtype"}) == "float";
    s_.model = served_weights(query_.model, wide_, text("--quantization"));
    refuse_quantizing_loader(flags_.text({"--load-format"}));
    const Model& model = *s_.model;
    s_.vision = model.outer.encoders > 0 && (is_on("--enable-multimodal") ||
                                             !rules_.lists("vision_off_families", model.family));
    flags_.toggle({"--enable-multimodal"});
    s_.latent = has_latent(model);
    s_.sparse = has_side_caches(model);
    s_.fraction = agreed(query_.memory_fraction,
                         flags_.number({"--mem-fraction-static", "--mem-fraction", "--mem-frac"}),
                         "--memory-fraction", "--mem-fraction-static");
    if (s_.fraction && (*s_.fraction <= 0 || *s_.fraction > 1))
      reject("SGLang's memory fraction must be above 0 and at most 1, not {}", *s_.fraction);
    s_.context_length = flags_.count({"--context-length", "--context-len"});
    s_.whole_command = flags_.is_whole_command();
    s_.exceeds_model_allowed = environment_sets("SGLANG_ALLOW_OVERWRITE_LONGER_CONTEXT_LEN");
    s_.keeps_fraction_on_aiter = rules_.flag("aiter_can_keep_fraction") &&
                                 environment_sets("SGLANG_AITER_HONOR_EXPLICIT_MEM_FRACTION");
    read_overrides();
    allow_only("--device", "cuda");
    allow_only("--disaggregation-mode", "null");
    allow_only("--moe-a2a-backend", "none");
  }

  void read_parallel() {
    const Count tp = flags_.ranks(
        query_.tp, "--tp", {"--tp-size", "--tensor-parallel-size", "--tensor-parallel", "--tp"});
    const Count pp =
        flags_.ranks(query_.pp, "--pp", {"--pp-size", "--pipeline-parallel-size", "--pp"});
    Count dp = flags_.ranks(query_.dp, "--dp", {"--dp-size", "--data-parallel-size", "--dp"});
    if (flags_.ranks(query_.dcp, "--dcp", {"--dcp-size", "--decode-context-parallel-size"}) > 1)
      reject("kvplan does not model --dcp for SGLang; use --dp-size N --enable-dp-attention");
    if (pp > 1 && rules_.text("pipelines") == "unsupported")
      reject("SGLang {} has no pipeline parallelism; drop --pp", rules_.version);

    s_.attention_dp =
        flags_.count({"--attn-dp-size", "--attention-data-parallel-size"}).value_or(1);
    if (flags_.toggle({"--enable-dp-attention"}).value_or(false) && dp > 1)
      s_.attention_dp = std::exchange(dp, 1);
    const Count shared = s_.attention_dp;
    if (tp % shared != 0 || (shared > 1 && dp > 1))
      reject(
          "DP attention over {} ranks needs a --tp-size that is a multiple of {}, and no other "
          "replicas",
          shared, shared);
    const Count dense_tp = count("--moe-dense-tp-size").value_or(tp);
    if (dense_tp != tp && dense_tp != tp / shared)
      reject("kvplan models --moe-dense-tp-size only as the attention's own size, {}", tp / shared);
    s_.splits_head = !is_on("--enable-dp-lm-head");
    s_.parallel = {.tp = tp / shared,
                   .pp = pp,
                   .dp = times(dp, shared),
                   .expert_replicas = shared,
                   .mlp_replicas = dense_tp == tp ? shared : 1};

    if (tp > 1) emit("--tp-size", tp);
    if (pp > 1) emit("--pp-size", pp);
    const bool own_flag = shared > 1 && rules_.flag("attention_dp_flag");
    if (s_.parallel.dp > 1) emit(own_flag ? "--attn-dp-size" : "--dp-size", s_.parallel.dp);
    if (shared > 1 && !own_flag) flags_.keep({"--enable-dp-attention"});
  }

  void read_scheduler() {
    s_.max_requests = count("--max-running-requests");
    s_.max_total_tokens = count("--max-total-tokens");
    if (text("--chunked-prefill-size"))
      s_.chunk_tokens = flags_.integer({"--chunked-prefill-size"});
    if (s_.chunk_tokens > kMaxTokens) reject("--chunked-prefill-size is at most {}", kMaxTokens);
    s_.max_prefill_tokens = count("--max-prefill-tokens").value_or(16384);
    s_.radix_cache = !is_on("--disable-radix-cache");
    s_.overlap = !is_on("--disable-overlap-schedule") && s_.parallel.pp == 1;

    for (const std::string_view name : {"--cuda-graph-max-bs", "--cuda-graph-max-bs-decode"})
      if (const auto batch = count(name)) s_.graph_batch = batch;
    for (const std::string_view name : {"--cuda-graph-bs", "--cuda-graph-bs-decode"}) {
      const auto sizes = flags_.keep_list({name});
      if (!sizes) continue;
      s_.graph_batch = 1;
      for (const std::string& size : *sizes)
        s_.graph_batch =
            std::max(*s_.graph_batch, blaming(name, [&] { return parse_count(size); }));
    }
    const bool graphs = !is_on("--disable-cuda-graph");
    const bool no_decode = is_on("--disable-decode-cuda-graph");
    const bool no_prefill = is_on("--disable-prefill-cuda-graph");
    const bool no_piecewise = is_on("--disable-piecewise-cuda-graph");
    s_.decode_graphs = text("--cuda-graph-backend-decode") != "disabled" && graphs && !no_decode;
    s_.prefill_graphs = text("--cuda-graph-backend-prefill") != "disabled" && !no_prefill &&
                        !no_piecewise && (graphs || rules_.flag("disabled_graphs_reserve"));
  }

  void read_cache_dtype() {
    const bool blackwell = query_.gpu.compute_capability.value_or(0) >= 100;
    const bool declared = s_.model->cache_dtype && rules_.flag("honours_checkpoint_cache") &&
                          default_cache_dtype(*s_.model).key.block_bits == 8;
    const bool automatic_fp8 = declared || (s_.sparse && blackwell);
    const char* const unquantised = wide_ ? "fp32" : "bf16";
    const CacheDtype automatic = parse_cache_dtype(automatic_fp8 ? "fp8" : unquantised);
    const auto flagged = flags_.cache_dtype({"--kv-cache-dtype"});
    s_.dtype =
        agreed(query_.kv_dtype, flagged, "--kv-dtype", "--kv-cache-dtype").value_or(automatic);

    const std::string name = s_.dtype.name;
    if (name == "fp8" || name == "fp8_e5m2")
      emit("--kv-cache-dtype", name == "fp8" ? "fp8_e4m3" : name);
    else if (name != "bf16" && name != "fp16" && s_.dtype != automatic)
      reject("kvplan does not model a {} cache in SGLang; use bf16 or fp8", name);
    else if (s_.dtype.key != automatic.key)
      emit("--kv-cache-dtype", "bf16");
    // FlashMLA's sparse kernels read DeepSeek's record; those for SM100 and ROCm read plain FP8.
    s_.dtype.packed_latent = s_.sparse && name == "fp8" && rules_.flag("packed_latent_billed") &&
                             !query_.gpu.amd &&
                             query_.gpu.compute_capability.value_or(0) / 10 != 10;
  }

  std::string default_backend() const {
    if (query_.gpu.amd) return s_.sparse ? "dsa" : "aiter";
    return query_.gpu.compute_capability == 90 ? "fa3" : "";
  }

  void read_cache() {
    read_cache_dtype();
    s_.backend = text("--attention-backend").value_or(default_backend());
    const std::string decoder = text("--decode-attention-backend").value_or(s_.backend);
    const bool sm100 = query_.gpu.compute_capability.value_or(0) / 10 == 10;
    s_.page_tokens = count("--page-size").value_or(1);
    if (decoder == "cutlass_mla")
      s_.page_tokens = 128;
    else if (decoder == "flashmla" || (s_.sparse && !query_.gpu.amd) ||
             (s_.page_tokens < 16 && decoder.starts_with("trtllm")))
      s_.page_tokens = 64;
    else if (s_.page_tokens < 16 && decoder.empty() && sm100)
      s_.page_tokens = rules_.count("blackwell_page_tokens");
    s_.window_pool_allowed = !is_on("--disable-hybrid-swa-memory");
    s_.window_ratio = positive("--swa-full-tokens-ratio", 0.8, 1);
  }

  void read_states() {
    s_.state_ratio = positive("--mamba-full-memory-ratio", 0.9, 1000);
    s_.state_slots = count("--max-mamba-cache-size");
    const CacheDtype dtype = blaming("--mamba-ssm-dtype", [&] {
      return parse_cache_dtype(text("--mamba-ssm-dtype").value_or("float32"));
    });
    s_.state_element_bytes = dtype.key.bytes(1, 1);
    if (s_.state_element_bytes != 2 && s_.state_element_bytes != 4)
      reject("--mamba-ssm-dtype takes float32, bfloat16 or float16, not {}", dtype.name);
    s_.state_strategy =
        flags_
            .keep_text({rules_.text("state_strategy_flag"), "--mamba-radix-cache-strategy",
                        "--mamba-scheduler-strategy"})
            .value_or("auto");
    const std::vector<std::string> known{"auto", "no_buffer", "extra_buffer", "extra_buffer_lazy"};
    if (std::ranges::count(known, s_.state_strategy) == 0)
      reject("{} is no state cache strategy; use {}", in_quotes(s_.state_strategy), join(known));
  }

  void read_speculation() {
    using Draft = SglangSettings::Draft;
    const auto algorithm = flags_.keep_text({"--speculative-algorithm", "--speculative-algo"});
    const auto path = flags_.keep_text(
        {"--speculative-draft-model-path", "--speculative-draft-model", "--speculative-draft"});
    const auto steps = count("--speculative-num-steps");
    const auto branches = count("--speculative-eagle-topk");
    s_.draft_tokens = count("--speculative-num-draft-tokens").value_or(4);
    if (!algorithm) return;
    if (steps && branches == 1) s_.draft_tokens = *steps + 1;
    if (!s_.max_requests) s_.max_requests = 48;
    const std::string name = lower_case(*algorithm);
    if (name == "ngram")
      s_.draft = Draft::ngram;
    else if ((name == "eagle" || name == "nextn") && !s_.model->draft_layers.empty())
      s_.draft = Draft::own_layers;
    else if (name.starts_with("eagle") && path)
      s_.draft = Draft::eagle_head;
    else
      reject(
          "kvplan cannot size the draft of --speculative-algorithm {}; it models NGRAM, the "
          "model's own MTP layers, and an EAGLE head named by --speculative-draft-model-path",
          in_quotes(*algorithm));
    if (s_.parallel.pp > 1) reject("kvplan does not model speculation over SGLang's pipelines");
  }

  const Query& query_;
  const EngineRules& rules_;
  Flags flags_;
  SglangSettings s_;
  bool wide_ = false;  // --dtype float32
};

}  // namespace

SglangSettings read_sglang_settings(const Query& query) { return SglangReader(query).read(); }

}  // namespace kvplan
