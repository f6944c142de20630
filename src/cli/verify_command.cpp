#include "cli/verify_command.h"

#include <algorithm>

#include "cli/make_query.h"
#include "cli/verify_terminal.h"
#include "core/text.h"
#include "planning/fit.h"
#include "report/verify_report.h"
#include "sources/file.h"
#include "sources/gpu_preset.h"
#include "verify/verify.h"

namespace kvplan {
namespace {

Gpu card_as_gpu(const CardInfo& card, Catalog& catalog) {
  std::vector<Gpu> presets;
  for (const std::string& name : catalog.gpu_names()) presets.push_back(catalog.gpu(name));
  return gpu_of(card, presets);
}

constexpr Count kEveryCard = -1;

Count parse_device(std::string_view text) {
  const std::string typed = lower_case(trimmed(text));
  if (typed == "all") return kEveryCard;
  if (typed.empty() || typed.find_first_not_of("0123456789") != std::string::npos)
    reject("{} is neither a card's number, counted from 0, nor 'all'", in_quotes(text));
  return parse_integer(typed);
}

class VerifyCommand {
 public:
  explicit VerifyCommand(const Options& options)
      : options_(options),
        catalog_(make_catalog(options)),
        device_(options.get("device", parse_device).value_or(0)),
        floor_(options.get("min-bandwidth", parse_bandwidth_floor)),
        memory_bytes_(options.get("memory", parse_bytes)),
        save_path_(options.path("save")),
        variants_(options.list("attention")) {
    if (const auto gpu = options.text("gpu"); gpu && lower_case(*gpu) != "auto") {
      reject(
          "verify measures the card in this machine; leave out --gpu, or ask `kvplan fit` about {}",
          in_quotes(*gpu));
    }
    if (save_path_) check_save_path();
    if (variants_.empty()) variants_.emplace_back();
    // Bad input is refused the same way with or without a card.
    const Gpu any_card{.title = "GPU", .memory_bytes = 80 * kGiB};
    for (const std::string& variant : variants_) evaluate(query_for(variant, any_card));
  }

  Outcome run(const Machine& machine) {
    std::vector<Verification> results;
    try {
      VerifyTerminal terminal(stderr);
      results = verify_cards(machine, terminal);
    } catch (const Interrupted&) {
      throw UnavailableError("interrupted");  // Where the signal does not end the process.
    }
    if (save_path_) save(results);
    const bool several = device_ == kEveryCard || variants_.size() > 1;
    return {several ? render_verifications(results, options_.format())
                    : render_verification(results.front(), options_.format()),
            std::ranges::all_of(results, &Verification::holds)};
  }

 private:
  void check_save_path() const {
    if (device_ == kEveryCard)
      reject("--save writes one card's preset; choose the card with --device N");
    const std::string folder = folder_of(*save_path_);
    if (save_path_->empty() || is_folder(*save_path_) || !(folder.empty() || is_folder(folder)))
      reject("--save: {} is not a file name in a folder that exists", in_quotes(*save_path_));
  }

  Query query_for(const std::string& variant, const Gpu& gpu) {
    Options options = options_;
    if (!variant.empty()) options.set("attention", variant);
    return make_query(options.operands.at(0), options, catalog_, gpu);
  }

  std::vector<Verification> verify_card(const Machine& machine, const CardInfo& card,
                                        VerifyTerminal& terminal) {
    const std::string name = fmt::format("GPU {}", card.number);
    terminal.show(name + ": opening", 0);
    const auto device = machine.open(card);
    VerifySettings settings{admit(card, device->free_bytes(), memory_bytes_, machine.limits),
                            machine.limits, floor_};
    Gpu gpu = card_as_gpu(card, catalog_);
    if (!memory_bytes_ && settings.admission.memory_bytes != card.total_bytes) {
      gpu.memory_bytes = settings.admission.memory_bytes;
      gpu.smi_memory_bytes.reset();
    }
    std::vector<Verification> results;
    for (const std::string& variant : variants_) {
      const std::string subject = variant.empty() ? name : fmt::format("{}, {}", name, variant);
      settings.progress = [&](std::string_view stage, double share) {
        terminal.show(fmt::format("{}: {}", subject, stage), share);
      };
      results.push_back(verify(fit(query_for(variant, gpu)), *device, settings));
      results.back().variant = variant;
    }
    return results;
  }

  // One card that is busy or broken does not hide the others' results.
  std::vector<Verification> verify_cards(const Machine& machine, VerifyTerminal& terminal) {
    if (device_ >= std::ssize(machine.cards)) {
      throw UnavailableError(fmt::format("there is no GPU {}: CUDA sees {}, counted from 0",
                                         device_, counted(std::ssize(machine.cards), "card")));
    }
    std::vector<Verification> results;
    std::vector<std::string> errors;
    for (const CardInfo& card : machine.cards) {
      if (device_ != kEveryCard && device_ != card.number) continue;
      try {
        std::ranges::move(verify_card(machine, card, terminal), std::back_inserter(results));
      } catch (const InputError&) {
        throw;
      } catch (const std::runtime_error& error) {
        errors.push_back(fmt::format("GPU {} ({}): {}", card.number, card.name, error.what()));
        results.push_back(
            {.card = card, .failures = {fmt::format("Not measured: {}.", error.what())}});
      }
    }
    if (errors.size() == results.size()) throw UnavailableError(errors.front());
    return results;
  }

  void save(std::vector<Verification>& results) {
    Verification& result = results.front();
    if (!result.speed()) {
      result.failures.push_back(
          fmt::format("There is no speed to save, so {} was not written.", in_quotes(*save_path_)));
      return;
    }
    Gpu gpu = card_as_gpu(result.card, catalog_);
    if (gpu.name.empty()) gpu.name = "local";
    gpu.measured_bandwidth_gb_s = static_cast<double>(rounded(result.speed()->ceiling.gb_s()));
    gpu.source = fmt::format("kvplan verify on {}, {}", result.card.host, result.card.uuid);
    write_file(*save_path_, write_gpu_preset(gpu));
    result.notes.push_back(fmt::format("Saved the card as {}, for --gpu.", in_quotes(*save_path_)));
  }

  const Options& options_;
  Catalog catalog_;
  Count device_;
  std::optional<BandwidthFloor> floor_;
  std::optional<Bytes> memory_bytes_;
  std::optional<std::string> save_path_;
  std::vector<std::string> variants_;  // one empty one for the model as it is
};

}  // namespace

Outcome run_verify_on(const Options& options, const std::function<Machine()>& find_machine) {
  VerifyCommand command(options);
  return command.run(find_machine());
}

Outcome run_verify(const Options& options) { return run_verify_on(options, local_machine); }

Gpu local_gpu(Catalog& catalog) { return card_as_gpu(local_machine().cards.front(), catalog); }

}  // namespace kvplan
