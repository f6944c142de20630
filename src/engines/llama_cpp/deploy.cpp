#include <algorithm>

#include "core/cache.h"
#include "core/search.h"
#include "core/text.h"
#include "engines/engine.h"
#include "engines/llama_cpp/buffers.h"
#include "engines/llama_cpp/launch.h"
#include "engines/llama_cpp/placement.h"

namespace kvplan {
namespace llama_cpp {
namespace {

// The CUDA context, its kernels and its scratch pool, none of which llama.cpp logs.
constexpr Bytes kRuntimeBytes = 512 * kMiB;
// The defaults of --fit-target and --fit-ctx.
constexpr Bytes kFitMarginBytes = kGiB;
constexpr Tokens kLeastFittedTokens = 4096;

// Each end of the estimate, as a multiple of its uncertainty.
enum Outlook : int { optimistic = -1, expected = 0, cautious = 1 };

struct Device {
  Shard shard;
  Buffers buffers;

  Bytes need_bytes(const Shape& shape, Outlook outlook) const {
    const Bytes overhead = plus(kRuntimeBytes, buffers.compute_bytes(shape));
    return plus(shard.weights_bytes, buffers.cache_bytes(shape), overhead, outlook * overhead / 2);
  }
};

// llama.cpp has no budget: it allocates what -c and -np say, and fails if that is too much. So
// kvplan checks a shape that the flags fix, and otherwise searches for the most slots.
class Server {
 public:
  explicit Server(const Query& query)
      : query_(query),
        rules_(*query.engine),
        settings_(read_settings(query)),
        dtype_(cache_dtype(settings_, rules_)),
        model_(std::make_shared<Model>(served_model(query, notes_))),
        devices_(loaded_devices()),
        fixed_(fixed_shape()),
        length_limit_(slot_length()),
        context_(
            query.context.value_or(length_flagged() ? *length_limit_ : default_context(*model_))) {
    if (fixed_ && query.kv_pool_bytes)
      reject("-c in --engine-args fixes llama.cpp's buffers; drop it or --kv-pool");
  }

  Deployment deploy() {
    // The count is the cautious one, so that the launch command for it is safe to run.
    const Shape shape = fixed_ ? *fixed_ : shape_of(std::max<Count>(1, most_slots(cautious)));
    const Shape roomy = fixed_ ? shape : shape_of(std::max<Count>(1, most_slots(optimistic)));
    const Device& device = tightest(shape);
    const Bytes pool_bytes = query_.kv_pool_bytes.value_or(device.buffers.cache_bytes(shape));
    Deployment deployment{
        .model = model_,
        .context = context_,
        .context_from_flags = length_flagged() && !query_.context,
        .length_limit = sizes_itself() ? settings_.trained_tokens : length_limit_,
        .dtype = dtype_,
        .parallel = {.pp = std::ssize(settings_.gpu_shares), .dp = query_.dp.value_or(1)},
        .shard = device.shard,
        .ledger = {.total_bytes = query_.gpu.memory_bytes,
                   .outside_label = "left free",
                   .weights_bytes = device.shard.weights_bytes,
                   .overhead = {{"CUDA runtime", kRuntimeBytes},
                                {"compute buffer", device.buffers.compute_bytes(shape)}},
                   .pool_bytes = pool_bytes,
                   .pool_low_bytes = pool_bytes,
                   .pool_high_bytes = std::max(pool_bytes, device.buffers.cache_bytes(roomy))},
        .expected = allocation(device, shape, expected),
        .low = allocation(device, shape, cautious),
        .high = allocation(device, roomy, optimistic),
        .command = launch_command(*model_, settings_, shape)};
    deployment.uses_host_memory = uses_host_memory();
    add_notes(deployment, shape);
    deployment.notes = std::move(notes_);
    return deployment;
  }

 private:
  std::vector<Device> loaded_devices() const {
    std::vector<Device> devices;
    for (Shard& shard : place_layers(*model_, settings_)) {
      Buffers buffers(*model_, shard, settings_, dtype_, rules_);
      devices.push_back({std::move(shard), std::move(buffers)});
    }
    return devices;
  }

  Count flagged_slots() const { return settings_.slots.value_or(rules_.count("default_slots")); }

  Shape flagged_shape(Tokens total) const {
    return {total, flagged_slots(), settings_.unified || !settings_.slots, settings_};
  }

  Tokens trained_total() const {
    const auto total = model_->context_before_yarn();
    if (!total)
      reject("llama-server would take the model's trained length, which is unknown; give -c");
    return *total;
  }

  bool sizes_itself() const {
    return settings_.whole_command && !settings_.total_tokens && !settings_.slot_tokens &&
           !query_.kv_pool_bytes;
  }

  bool length_flagged() const { return fixed_ && !sizes_itself(); }

  // --fit shrinks the trained length until a margin is free on every GPU.
  Tokens fitted_total() const {
    if (!settings_.usual_fit) reject("kvplan models --fit only with its defaults; give -c");
    const Tokens least = std::min(kLeastFittedTokens, trained_total());
    return largest_passing(least, trained_total(),
                           [&](Tokens total) {
                             return excess_bytes(flagged_shape(total), cautious) <=
                                    -kFitMarginBytes;
                           })
        .value_or(least);
  }

  std::optional<Shape> fixed_shape() const {
    if (sizes_itself()) return flagged_shape(fitted_total());
    std::optional<Tokens> total = settings_.total_tokens;
    if (!total && settings_.slot_tokens) total = times(flagged_slots(), *settings_.slot_tokens);
    if (!total) return std::nullopt;
    return flagged_shape(total == 0 ? trained_total() : *total);
  }

  std::optional<Tokens> slot_length() const {
    if (!fixed_) return settings_.trained_tokens;
    return std::min({fixed_->cells, settings_.slot_tokens.value_or(fixed_->cells),
                     settings_.trained_tokens.value_or(fixed_->cells)});
  }

  Shape shape_of(Count slots) const {
    const Tokens each = settings_.unified ? context_ : round_up(context_, kCellMultiple);
    return {round_up(times(slots, each), kCellMultiple), slots, settings_.unified, settings_};
  }

  // A GPU that holds no cache comes last: it limits nothing unless it is over.
  const Device& tightest(const Shape& shape) const {
    const Device& device = *std::ranges::max_element(devices_, {}, [&](const Device& each) {
      return std::pair(each.buffers.cache_bytes(shape) > 0, query_.kv_pool_bytes
                                                                ? each.buffers.cache_bytes(shape)
                                                                : each.need_bytes(shape, cautious));
    });
    if (device.buffers.cache_bytes(shape) == 0)
      reject("-ngl leaves the whole cache in host memory, and kvplan plans GPU memory; raise it");
    return device;
  }

  // What the fullest GPU lacks; zero or less where the shape fits.
  Bytes excess_bytes(const Shape& shape, Outlook outlook) const {
    Bytes most = 0;
    for (const Device& device : devices_)
      most = std::max(most, query_.kv_pool_bytes ? device.buffers.cache_bytes(shape)
                                                 : device.need_bytes(shape, outlook));
    return most - (query_.kv_pool_bytes ? *query_.kv_pool_bytes : *query_.gpu.memory_bytes);
  }

  Count slot_cap() const {
    const Count by_length = std::max<Count>(1, kMaxTokens / round_up(context_, kCellMultiple));
    return settings_.slots.value_or(std::min(rules_.count("most_slots"), by_length));
  }

  Count most_slots(Outlook outlook) const {
    const auto fits = [&](Count slots) { return excess_bytes(shape_of(slots), outlook) <= 0; };
    return largest_passing(1, slot_cap(), fits).value_or(0);
  }

  std::string slots_name(const Shape& shape) const {
    if (!fixed_ && shape.slots < slot_cap()) return "GPU memory";
    if (settings_.slots) return fmt::format("-np {}", shape.slots);
    return fmt::format("llama-server's {} {} slots", fixed_ ? "default of" : "limit of",
                       shape.slots);
  }

  std::optional<std::string> refusal(const Shape& shape, Outlook outlook) const {
    if (const Count most = rules_.count("most_slots"); settings_.slots > most)
      return fmt::format("it takes at most {} slots; lower -np", most);
    if (auto wrong_type = cache_type_refusal(*model_, settings_, dtype_, rules_)) return wrong_type;
    if (context_ > settings_.trained_tokens.value_or(context_))
      return fmt::format(
          "it ends a slot at the trained length of {}; shorten the context, or pass "
          "--override-kv ARCH.context_length=int:{}",
          counted(*settings_.trained_tokens, "token"), context_);
    if (context_ > length_limit_.value_or(context_))
      return fmt::format("with these flags a slot holds only {}, not {}; raise -c or lower -np",
                         counted(*length_limit_, "token"), with_commas(context_));
    const Bytes excess = excess_bytes(shape, outlook);
    if (excess <= 0) return std::nullopt;
    return fmt::format("{} {} more than {}; {}, or move layers to the CPU with -ngl",
                       fixed_ ? "these buffers need" : "one slot needs", format_bytes(excess),
                       query_.kv_pool_bytes ? "the pool" : "the GPU has",
                       fixed_ ? "lower -c" : "shorten the context");
  }

  Allocation allocation(const Device& device, const Shape& shape, Outlook outlook) const {
    const std::string name = slots_name(shape);
    Allocation result{.pools = device.buffers.pools(shape, name),
                      .caps = {{name, shape.slots}},
                      .refusal = refusal(shape, outlook)};
    // The layers that need every token may all be on another device.
    if (shape.unified && devices_.size() + (settings_.gpu_layers ? 1 : 0) > 1 && keeps_all_tokens())
      result.caps.push_back({"the cells that the slots share", shape.cells / context_});
    return result;
  }

  bool keeps_all_tokens() const {
    return std::ranges::any_of(model_->layers, [](const Layer& layer) {
      return layer.attention && !layer.attention->window;
    });
  }

  bool uses_host_memory() const {
    std::size_t on_gpus = 0;
    for (const Device& device : devices_) on_gpus += device.shard.layers.size();
    const Count early = std::min(settings_.host_expert_layers, std::ssize(model_->layers));
    return on_gpus < model_->layers.size() ||
           std::any_of(
               model_->layers.begin(), model_->layers.begin() + early,
               [](const Layer& layer) { return layer.parameters.experts > 0; });
  }

  std::string cells_note(const Shape& shape) const {
    const std::string cells = counted(shape.cells, "token");
    if (!shape.unified)
      return fmt::format("-c is the total: each of the {} slots gets {}.", shape.slots, cells);
    std::string note = fmt::format("The {} slots share {}", shape.slots, cells);
    if (!settings_.slots) note += ", as they do when -np is left out";
    if (length_flagged() && !query_.context)
      note += "; give --context to count shorter conversations";
    return note + '.';
  }

  void add_notes(const Deployment& deployment, const Shape& shape) {
    if (fixed_ && shape.slots > 1 && devices_[0].buffers.shares_cells(shape) == shape.unified)
      notes_.push_back(cells_note(shape));
    if (fixed_ && !shape.unified && shape.cells >= *length_limit_ + kCellMultiple)
      notes_.push_back(fmt::format("A slot takes memory for {} but ends at {}.",
                                   counted(shape.cells, "token"), with_commas(*length_limit_)));
    if (sizes_itself())
      notes_.push_back(
          fmt::format("Without -c, llama-server takes as much of the trained length as leaves {} "
                      "free: about {}.",
                      format_bytes(kFitMarginBytes), counted(shape.total_tokens, "token")));
    if (!fixed_ && !query_.engine_args.empty())
      notes_.emplace_back("--engine-args has no -c, so kvplan chose it; llama-server would not.");
    if (!settings_.gpu_layers && !query_.kv_pool_bytes && excess_bytes(shape, expected) > 0)
      notes_.emplace_back(
          "Without -ngl, llama-server's --fit may start it slowly instead, with layers on the "
          "CPU.");
    if (deployment.uses_host_memory)
      notes_.emplace_back("Part of the model is in host memory, which is not checked or timed.");
    if (!is_gguf_file(*model_))
      notes_.emplace_back(
          "llama.cpp loads a GGUF conversion; give that file, or --weight-dtype, for its size.");
    if (!query_.kv_pool_bytes)
      notes_.push_back(fmt::format(
          "The runtime and compute buffer are rough estimates, and may be off by half; the answer "
          "keeps {} free for that.",
          format_bytes(deployment.ledger.overhead_bytes() / 2)));
  }

  const Query& query_;
  const EngineRules& rules_;
  std::vector<std::string> notes_;
  Settings settings_;
  CacheDtype dtype_;
  std::shared_ptr<const Model> model_;
  std::vector<Device> devices_;
  std::optional<Shape> fixed_;
  std::optional<Tokens> length_limit_;
  Tokens context_;
};

}  // namespace
}  // namespace llama_cpp

Deployment deploy_llama_cpp(const Query& query) { return llama_cpp::Server(query).deploy(); }

}  // namespace kvplan
