#include "kernels/work_plan.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "support/catch.h"
#include "tests/kernels/cards.h"
#include "tests/kernels/cases/batch.h"

namespace kvplan::kernels {
namespace {

WorkPlan plan_on_h100(const Shape& shape, const std::vector<int>& lengths) {
  std::vector<Sequence> sequences;
  sequences.reserve(lengths.size());
  for (const int tokens : lengths) sequences.push_back({tokens, 0});
  return plan_work(shape, choose_tiling(shape, kH100), sequences);
}

// The mean worker's tokens over the busiest one's, idle workers counted.
double balance(const WorkPlan& plan) {
  std::vector<double> tokens(plan.tiling.workers);
  for (int worker = 0; worker < plan.workers; ++worker) {
    for (int i = worker; i != kNoIndex; i = plan.segments[i].next)
      tokens[worker] += plan.segments[i].tokens;
  }
  return std::accumulate(tokens.begin(), tokens.end(), 0.0) / plan.tiling.workers /
         std::ranges::max(tokens);
}

// Followed worker by worker, each item's segments must continue one another to its last token.
bool covers_each_token_once(const WorkPlan& plan, const std::vector<int>& lengths) {
  const Shape& shape = plan.shape;
  std::map<int, int> done;
  for (int worker = 0; worker < plan.workers; ++worker) {
    for (int i = worker; i != kNoIndex; i = plan.segments[i].next) {
      const Segment& segment = plan.segments[i];
      const int first_row =
          shape.first_live_token(lengths[segment.item / shape.kv_heads]) % shape.page_tokens;
      if (segment.first_page * shape.page_tokens + segment.first_row !=
          first_row + done[segment.item])
        return false;
      done[segment.item] += segment.tokens;
    }
  }
  return done.size() == lengths.size() * shape.kv_heads &&
         std::ranges::all_of(done, [&](const auto& entry) {
           const int tokens = lengths[entry.first / shape.kv_heads];
           return entry.second == tokens - shape.first_live_token(tokens);
         });
}

}  // namespace

TEST_CASE("any plan covers each live token once, within the bounds given beforehand") {
  std::mt19937 random(4);
  for (int round = 0; round < 100; ++round) {
    Case problem = random_case(static_cast<Family>(round % 4), Element::kBf16, random);
    problem.shape.window_tokens *= 1 + round;
    problem.lengths.resize(1 + random() % 200);
    for (int& tokens : problem.lengths) tokens = static_cast<int>(random() % (1 << random() % 19));
    INFO(describe(problem));
    const WorkPlan plan = plan_on_h100(problem.shape, problem.lengths);
    CHECK(covers_each_token_once(plan, problem.lengths));
    CHECK(plan.workers <= plan.tiling.workers);
    CHECK(std::ssize(plan.tables()) <=
          max_tables_bytes(plan.shape, plan.tiling, std::ssize(problem.lengths)));
    CHECK(plan.workspace_bytes() <= max_workspace_bytes(plan.shape, plan.tiling));
  }
}

TEST_CASE("large caches are balanced to within 2%, however ragged") {
  const Shape gqa{32, 8, 128, 128};
  CHECK(balance(plan_on_h100(gqa, std::vector(64, 8192))) > 0.98);
  CHECK(balance(plan_on_h100(gqa, {400'000, 3, 90'000, 0, 1000})) > 0.98);
  CHECK(balance(plan_on_h100({16, 1, 576, 512, true}, std::vector(128, 8192))) > 0.98);
}

TEST_CASE("many short windows are dealt out whole, with no merge") {
  Shape shape{64, 8, 64, 64};
  shape.window_tokens = 128;
  const WorkPlan plan = plan_on_h100(shape, std::vector(256, 8192));
  CHECK(plan.merges.empty());
  CHECK(balance(plan) > 0.95);
}

TEST_CASE("counts that the kernels cannot index are refused") {
  const Shape shape{32, 8, 128, 128};
  const std::vector<Sequence> far{{16, std::int64_t{1} << 31}};
  CHECK_THROWS_WITH(plan_work(shape, choose_tiling(shape, kH100), far), mentions("2^30 pages"));
}

}  // namespace kvplan::kernels
