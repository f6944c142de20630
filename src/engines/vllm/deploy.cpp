#include <algorithm>
#include <limits>
#include <ranges>

#include "core/text.h"
#include "engines/engine.h"
#include "engines/vllm/ledger.h"
#include "engines/vllm/pages.h"
#include "engines/vllm/refusals.h"

namespace kvplan {
namespace {

// One start of vLLM: every stage measures its pool, and all adopt the smallest block count.
class VllmStart {
 public:
  explicit VllmStart(const Query& query)
      : query_(query),
        settings_(read_vllm_settings(query)),
        shards_(vllm_shards(settings_)),
        layout_(vllm_layout(query, settings_, shards_)) {
    measure();
    if (query.engine_args.empty()) lower_sequences_to_start();
    if (settings_.length_fitted) fit_length();
  }

  Deployment deployment() && {
    Deployment result;
    result.model = settings_.model;
    result.context = settings_.context;
    result.context_from_flags = settings_.context_flagged;
    // A fitted length is the pool's limit, which more memory lifts.
    const bool length_fixed = settings_.length_flagged && !settings_.length_fitted;
    result.length_limit = length_fixed ? settings_.max_length : settings_.model_limit;
    result.card_refused = settings_.card_refusal.has_value();
    result.dtype = settings_.dtype;
    result.parallel = settings_.parallel;

    result.ledger = ledgers_[tightest_];
    const Allocation common{.pools = {{.groups = layout_.page_groups(settings_, tightest_)}},
                            .caps = {{fmt::format("--max-num-seqs {}", settings_.max_sequences),
                                      settings_.max_sequences}},
                            .refusal = vllm_flag_refusal(settings_, layout_)};
    result.expected = allocate(common, &Ledger::pool_bytes);
    result.low = allocate(common, &Ledger::pool_low_bytes);
    result.high = allocate(common, &Ledger::pool_high_bytes);
    result.uses_host_memory = settings_.offloaded_bytes > 0;
    result.shares_prefixes = settings_.prefix_caching;
    result.command = vllm_command(query_, settings_);
    result.notes = settings_.notes;
    if (const Model& model = *settings_.model; model.weights_recomputed &&
                                               model.weight_format.name != "fp8" &&
                                               model.weight_format.mlp_bits != 16)
      result.notes.push_back(fmt::format(
          "Point the command at a checkpoint whose weights are in {}.", model.weight_format.name));
    for (const auto& note : {added_length_note(result.expected), concurrency_note(result.expected),
                             vllm_evidence_note(query_, settings_)})
      if (note) result.notes.push_back(*note);
    result.shard = std::move(shards_[tightest_]);
    return result;
  }

 private:
  using PoolSize = Bytes Ledger::*;

  void measure() {
    ledgers_.clear();
    for (std::size_t stage = 0; stage < shards_.size(); ++stage) {
      ledgers_.push_back(
          vllm_ledger(query_, settings_, shards_[stage], layout_.block_bytes[stage]));
      if (stage == 0 ||
          stage_blocks(stage, &Ledger::pool_bytes) < stage_blocks(tightest_, &Ledger::pool_bytes))
        tightest_ = stage;
    }
  }

  // Negative where the stage is over its budget.
  Count stage_blocks(std::size_t stage, PoolSize size) const {
    const Bytes pool = ledgers_[stage].*size;
    const Bytes block = layout_.block_bytes[stage];
    if (pool < 0) return pool;
    return block > 0 ? pool / block : std::numeric_limits<Count>::max();
  }

  Count blocks(PoolSize size) const {
    Count fewest = stage_blocks(0, size);
    for (std::size_t stage = 1; stage < shards_.size(); ++stage)
      fewest = std::min(fewest, stage_blocks(stage, size));
    return std::max<Count>(fewest, 0);
  }

  // At the low end of the pool: flags chosen or advised from this are ones that vLLM will accept.
  Count surest_blocks() const { return blocks(&Ledger::pool_low_bytes); }

  bool needs_a_block_a_sequence() const {
    return settings_.full_graphs && query_.engine->flag("state_blocks_checked") &&
           has_recurrent_state(*settings_.model);
  }

  bool starts_with_one_sequence() const {
    VllmSettings single = settings_;
    single.max_sequences = 1;
    return std::ranges::all_of(std::views::iota(std::size_t{0}, shards_.size()), [&](auto stage) {
      const Bytes block = layout_.block_bytes[stage];
      return vllm_ledger(query_, single, shards_[stage], block).pool_low_bytes >= block;
    });
  }

  // With no pasted flags the command is kvplan's to choose, so it chooses one that starts.
  void lower_sequences_to_start() {
    const Count usual = settings_.max_sequences;
    if (!needs_a_block_a_sequence() || surest_blocks() >= usual) return;
    if (surest_blocks() == 0 && !starts_with_one_sequence()) return;
    // Fewer sequences leave more blocks, so no step goes below half.
    while (settings_.max_sequences > std::max<Count>(surest_blocks(), 1)) {
      settings_.max_sequences = std::max(surest_blocks(), settings_.max_sequences / 2);
      measure();
    }
    settings_.notes.push_back(
        fmt::format("The command lowers --max-num-seqs from {} to {}: vLLM does not start with "
                    "more sequences than state blocks.",
                    usual, settings_.max_sequences));
  }

  Tokens longest_request(Count blocks) const {
    const Count usable = blocks - (query_.engine->flag("null_block_checked") ? 1 : 0);
    const auto lengths = std::views::iota(Tokens{1}, settings_.max_length + 1);
    const auto too_long = std::ranges::partition_point(lengths, [&](Tokens length) {
      return layout_.blocks_per_request(settings_, length) <= usable;
    });
    return too_long == lengths.end() ? settings_.max_length : *too_long - 1;
  }

  void fit_length() {
    settings_.max_length = std::max<Tokens>(longest_request(surest_blocks()), 1);
    if (settings_.context_flagged) settings_.context = settings_.max_length;
  }

  std::optional<std::string> budget_refusal(PoolSize size) const {
    if (query_.kv_pool_bytes || !query_.gpu.memory_bytes) return std::nullopt;
    const Bytes total = *query_.gpu.memory_bytes;
    const Estimate context = vllm_context_memory(query_.gpu, settings_.parallel);
    const Bytes free = total - context.bytes + context.under_bytes;
    if (!settings_.extensible && scaled(total, settings_.utilization) > free)
      return fmt::format(
          "the CUDA context leaves less than {:.4g}% of the GPU free; lower "
          "--gpu-memory-utilization",
          100 * settings_.utilization);
    for (const Ledger& ledger : ledgers_) {
      if (ledger.*size <= 0)
        return fmt::format(
            "weights and overhead are {} over the budget; use more GPUs or smaller weights",
            format_bytes(-(ledger.*size)));
      if ((settings_.pool_bytes || settings_.pool_blocks) && ledger.budget_bytes() > free)
        return fmt::format(
            "the fixed cache is {} more than the GPU has left; lower {}",
            format_bytes(ledger.budget_bytes() - free),
            settings_.pool_blocks ? "--num-gpu-blocks-override" : "--kv-cache-memory-bytes");
    }
    return std::nullopt;
  }

  std::optional<std::string> block_refusal(Count blocks) const {
    const Count needed = layout_.blocks_per_request(settings_, settings_.max_length);
    const Bytes block = layout_.block_bytes[tightest_];
    if (needed + (query_.engine->flag("null_block_checked") ? 1 : 0) > blocks) {
      const Tokens longest = longest_request(surest_blocks());
      return fmt::format("one request of {} tokens needs {} and the pool has {}; {}",
                         with_commas(settings_.max_length), format_bytes(times(needed, block)),
                         format_bytes(times(blocks, block)),
                         longest > 0 ? fmt::format("lower --max-model-len to {}", longest)
                                     : "it needs more memory");
    }
    if (needs_a_block_a_sequence() && settings_.max_sequences > blocks)
      return fmt::format("--max-num-seqs {} is over the {} state blocks; lower it to {}",
                         settings_.max_sequences, blocks, std::max<Count>(surest_blocks(), 1));
    return std::nullopt;
  }

  Tokens logged_tokens(Count blocks, double concurrency) const {
    if (query_.engine->flag("tokens_from_concurrency"))
      return static_cast<Tokens>(concurrency * static_cast<double>(settings_.max_length));
    Tokens smallest_page = kMaxTokens;
    for (const VllmGroup& group : layout_.groups)
      smallest_page = std::min(smallest_page, group.front().page_tokens);
    return times(blocks / std::ssize(layout_.groups), smallest_page, settings_.parallel.dcp);
  }

  Allocation allocate(Allocation allocation, PoolSize size) const {
    const Count count = blocks(size);
    Pool& pool = allocation.pools.front();
    // vLLM keeps one null block, but counts it in its log.
    pool.usable_bytes = times(std::max<Count>(count - 1, 0), layout_.block_bytes[tightest_]);
    const double concurrency =
        ratio(count, layout_.blocks_per_request(settings_, settings_.max_length));
    allocation.logged_concurrency = concurrency;
    allocation.logged_tokens = logged_tokens(count, concurrency);

    if (!allocation.refusal) allocation.refusal = budget_refusal(size);
    if (!allocation.refusal) allocation.refusal = block_refusal(count);
    return allocation;
  }

  std::optional<std::string> added_length_note(const Allocation& allocation) const {
    const auto& limit = settings_.model_limit;
    if (query_.engine_args.empty() || settings_.length_flagged || allocation.refusal || !limit ||
        *limit == settings_.max_length ||
        layout_.blocks_per_request(settings_, *limit) < surest_blocks())
      return std::nullopt;
    return fmt::format(
        "Add --max-model-len {} to your flags: without it vLLM needs room for one request of {} "
        "tokens.",
        settings_.max_length, with_commas(*limit));
  }

  std::optional<std::string> concurrency_note(const Allocation& allocation) const {
    if (allocation.refusal) return std::nullopt;
    const Pool& pool = allocation.pools.front();
    const double logged = *allocation.logged_concurrency;
    const auto exceeds_logged = [&](Tokens length) {
      const double steady = ratio(pool.usable_bytes, pool.conversation_bytes(length));
      return steady >= std::max(logged * 1.02, logged + 1);
    };
    if (!exceeds_logged(settings_.context)) return std::nullopt;
    std::vector<std::string> charges;
    if (settings_.context < settings_.max_length)
      charges.push_back(
          fmt::format("all {} tokens of --max-model-len", with_commas(settings_.max_length)));
    if (exceeds_logged(settings_.max_length))
      charges.push_back(
          has_recurrent_state(*settings_.model)
              ? "pages that only prefill holds"
              : fmt::format(
                    "a window widened by the {} tokens in flight, which requests really share",
                    with_commas(settings_.in_flight_tokens)));
    return fmt::format("vLLM will log a concurrency of only {:.2f}x: it charges every request {}.",
                       logged, join(charges, ", and "));
  }

  const Query& query_;
  VllmSettings settings_;
  std::vector<Shard> shards_;
  VllmLayout layout_;
  std::vector<Ledger> ledgers_;
  std::size_t tightest_ = 0;
};

}  // namespace

Deployment deploy_vllm(const Query& query) { return VllmStart(query).deployment(); }

}  // namespace kvplan
