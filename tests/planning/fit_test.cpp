#include "planning/fit.h"

#include "core/reshape.h"
#include "core/search.h"
#include "planning/notes.h"
#include "planning/remedies.h"
#include "sources/catalog.h"
#include "support/catch.h"
#include "support/models.h"

namespace kvplan {
namespace {

// 64 GiB are left for the cache.
Query textbook_query(const char* attention = "gqa:8") {
  Model model = with_attention(llama_shape(), attention);
  model.exact_weights_bytes = 16 * kGiB;
  return ideal_query(model, 80 * kGiB);
}

Query random_engine_query(std::mt19937& random, Catalog& catalog, const char* engine) {
  Query query = ideal_query(random_model(random), 0);
  query.gpu = catalog.gpu("h100");
  query.gpu.memory_bytes = pick(random, {71, 80, 96, 140}) * kGiB;
  query.engine = catalog.engine(engine);
  query.context = 1 + random() % 60'000;
  return query;
}

}  // namespace

TEST_CASE("the textbook counts") {
  const auto [attention, count] =
      GENERATE(table<const char*, Count>({{"mha", 16}, {"gqa:8", 64}, {"mqa", 512}, {"mla", 227}}));
  CHECK(fit(textbook_query(attention)).capacity.conversations == count);
}

TEST_CASE("64 GB holds fewer than 64 GiB") {
  Query query = textbook_query();
  query.kv_pool_bytes = 64'000'000'000;
  CHECK(fit(query).capacity.conversations == 59);
}

TEST_CASE("the longest context stops at the pool or at the model's limit") {
  Query query = textbook_query();
  query.conversations = 128;
  CHECK(fit(query).max_context == 4096);
  query.conversations = 1;
  CHECK(fit(query).max_context == 131'072);
  CHECK_THAT(fit(query).capacity.limited_by, mentions("context limit"));
  query.conversations = 524'289;
  CHECK_FALSE(fit(query).fits);
  CHECK_FALSE(fit(query).max_context);
}

TEST_CASE("a no comes with the smallest changes") {
  Query query = textbook_query();
  query.context = 8192;
  query.conversations = 128;
  Plan plan = fit(query);
  advise(plan);
  CHECK_FALSE(plan.fits);
  std::vector<std::string> options;
  options.reserve(plan.changes.size());
  for (const Change& change : plan.changes) options.push_back(change.options);
  CHECK(options ==
        std::vector<std::string>{"--kv-dtype fp8", "--context 4096", "--tp 2", "--dp 2"});
}

TEST_CASE("a shared prefix is stored once") {
  Query query = textbook_query();
  query.shared_prefix = 4096;
  CHECK(fit(query).capacity.conversations == 127);  // (64 - 0.5) GiB over 0.5 GiB
}

TEST_CASE("copied KV heads are reported as waste, which DCP removes") {
  Query query = textbook_query("mla");
  query.tp = 8;
  CHECK(cache_copies(fit(query).deployment) == 8);
  query.dcp = 8;
  CHECK(cache_copies(fit(query).deployment) == 1);
}

TEST_CASE("the floor is the bytes read over the bandwidth, and --tpot can bind") {
  Query query = ideal_query(llama_shape(), 80 * kGiB);
  query.context = 8192;
  query.conversations = 10;
  const double weight_bytes =
      2.0 * (8'030'261'248 - 128'256.0 * 4096);  // The embedding is not read.
  const Speed speed = fit(query).speed.value();
  CHECK(speed.floor_ms == Approx((weight_bytes + 10.0 * kGiB) / 3e9).epsilon(1e-4));
  query.tpot_ms = speed.expected_ms;
  CHECK(fit(query).capacity.conversations == 10);
  CHECK_THAT(fit(query).capacity.limited_by, mentions("--tpot"));
  query.gpu.bandwidth_gb_s.reset();
  CHECK_THROWS_WITH(fit(query), mentions("bandwidth"));
}

TEST_CASE("property: every engine's answers are ordered, add up, and invert") {
  const char* engine =
      GENERATE("ideal", "vllm", "vllm@0.19.0", "sglang", "trtllm@1.2", "llama.cpp");
  Catalog catalog;
  std::mt19937 random(4);
  int answered = 0;
  for (int i = 0; i < 40; ++i) {
    const Query query = random_engine_query(random, catalog, engine);
    CAPTURE(engine, i);
    const auto plan = try_evaluate(query);
    if (!plan) continue;  // An engine may refuse a layout.
    ++answered;
    const Count count = plan->capacity.conversations;
    const auto count_with = [&](const auto& change) {
      Query changed = query;
      change(changed);
      return evaluate(changed).capacity.conversations;
    };
    CHECK(count_with([](Query& q) { *q.gpu.memory_bytes += 7 * kGiB; }) >= count);
    CHECK(count_with([](Query& q) { *q.context *= 2; }) <= count);
    const char* narrow = query.engine->name == "llama.cpp" ? "q8_0" : "fp8";
    // llama.cpp unpacks a layer to 16 bits to read it, which a hybrid's few layers may not repay.
    if (query.engine->name != "llama.cpp" || plan->cache.state_bytes == 0)
      CHECK(count_with([&](Query& q) { q.kv_dtype = parse_cache_dtype(narrow); }) >= count);

    const Ledger& ledger = plan->deployment.ledger;
    CHECK(ledger.pool_low_bytes <= ledger.pool_bytes);
    CHECK(ledger.pool_bytes <= ledger.pool_high_bytes);
    if (plan->fits) CHECK(ledger.budget_bytes() <= *ledger.total_bytes);
    for (const Pool& pool : plan->deployment.expected.pools)
      CHECK(count * pool.conversation_bytes(*query.context) <=
            std::max<Bytes>(0, ledger.pool_bytes));
    if (plan->speed) CHECK(plan->speed->floor_ms <= plan->speed->expected_ms);

    if (plan->capacity.low == 0) continue;
    Query inverse = query;
    inverse.context.reset();
    inverse.conversations = plan->capacity.low;
    const Tokens longest = fit(inverse).max_context.value();
    CHECK(longest >= *query.context);
    inverse.context = longest;
    CHECK(evaluate(inverse).fits);
    inverse.context = longest + 1;
    if (longest < *query.model->max_context) CHECK_FALSE(evaluate(inverse).fits);
  }
  CHECK(answered >= 15);
}

TEST_CASE("the risk is for all replicas together") {
  // Two conversations overflow a pool only when both are long: once in 400.
  Query query = textbook_query();
  query.kv_pool_bytes = kGiB + kGiB / 2;
  query.lengths = std::make_shared<Lengths>(Lengths{{{4096, 19}, {8192, 1}}});
  query.dp = 3;  // 0.75% that one of them does
  CHECK(fit(query).capacity.conversations == 6);
  query.dp = 5;  // 1.24%
  CHECK(fit(query).capacity.conversations == 5);
}

TEST_CASE("cutting real conversations short is no remedy") {
  Query query = textbook_query();
  query.lengths = std::make_shared<Lengths>(Lengths{{{4096, 1}, {8192, 1}}});
  query.conversations = 100;
  Plan plan = fit(query);
  advise(plan);
  REQUIRE_FALSE(plan.changes.empty());
  for (const Change& change : plan.changes) CHECK_THAT(change.options, !mentions("--context"));
}

TEST_CASE("a search finds the same value from any guess") {
  for (Count answer = 0; answer <= 7; ++answer) {
    for (Count guess = -1; guess <= 9; ++guess) {
      CHECK(largest_passing(1, 7, guess, [&](Count n) { return n <= answer; }).value_or(0) ==
            answer);
      CHECK(smallest_passing(0, 6, guess, [&](Count n) { return n >= answer; }).value_or(7) ==
            answer);
    }
  }
}

}  // namespace kvplan
