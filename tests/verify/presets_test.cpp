// Real models under each engine, on the address space of an 80 GB card.
#include <set>

#include "core/errors.h"
#include "planning/fit.h"
#include "sources/catalog.h"
#include "support/catch.h"
#include "verify/capped_device.h"
#include "verify/filling.h"

namespace kvplan::testing {
namespace {

// The smallest split at which something fits.
std::optional<Plan> smallest_plan(Query query) {
  for (const Count pp : {1, 4}) {
    for (const Count tp : {1, 2, 8}) {
      query.tp = tp;
      query.pp = pp;
      auto plan = try_evaluate(query);
      if (plan && plan->fits) return plan;
    }
  }
  return std::nullopt;
}

void check_regions_apart(const Layout& layout) {
  std::set<std::pair<Bytes, Bytes>> regions;
  for (const Part& part : layout.parts) {
    const Bytes bytes = part.shape ? part.pages * part.shape->page_bytes() : part.read_bytes;
    for (const Bytes offset : part.offsets) regions.emplace(offset, offset + bytes);
    CHECK_THAT(part.plain_reason, !mentions("format of its own"));
  }
  Bytes end = 0;
  bool apart = true;
  for (const auto& [start, stop] : regions) apart = std::exchange(end, stop) <= start && apart;
  CHECK(apart);
  CHECK(end <= layout.slot_bytes);
}

TEST_CASE("Every preset's pages hold its layers, and the card holds the predicted count") {
  const std::string engine = GENERATE("vllm", "sglang", "trtllm", "llama.cpp", "ideal");
  Catalog catalog;
  int verified = 0;
  for (const std::string& name : catalog.model_names()) {
    Query query{catalog.model(name), catalog.gpu("h100"), catalog.engine(engine)};
    if (engine == "ideal") query.memory_fraction = 0.95;
    const auto plan = smallest_plan(query);
    if (!plan) continue;
    ++verified;
    INFO(name << " under " << engine);
    CappedCard card = sparse_h100();
    const auto device = open_capped(card);
    const Layout layout = lay_out(plan->deployment, device->card());
    CHECK(layout.short_bytes == 0);
    check_regions_apart(layout);

    const Limits limits;
    const Progress silent = [](std::string_view, double) {};
    Arena arena(*device, limits.granule_bytes, std::nullopt);
    const Bench bench{*device, arena, limits, silent, arena.take(4)};
    const MeasuredMemory memory = fill_card(bench, plan->deployment.ledger, layout).memory;
    CHECK(memory.stop == MeasuredMemory::Stop::budget);
    CHECK(memory.conversations == plan->capacity.by_memory);
    const Bytes consumed =
        memory.weights_bytes + memory.overhead_bytes + memory.cache_bytes + memory.spare_bytes;
    CHECK(ratio(consumed, plan->deployment.ledger.budget_bytes()) == Approx(1).epsilon(1e-3));
  }
  CHECK(verified >= 3);
}

}  // namespace
}  // namespace kvplan::testing
