#include "core/cache.h"

#include "core/errors.h"
#include "core/pages.h"
#include "core/reshape.h"
#include "core/sharding.h"
#include "support/catch.h"
#include "support/models.h"

namespace kvplan {

TEST_CASE("each cache type counts its scales") {
  // Bytes for K and V of one head of 128, from vLLM's page sizes and ggml's block sizes.
  const auto [name, bytes] = GENERATE(table<const char*, Bytes>({{"BF16", 512},
                                                                 {"float32", 1024},
                                                                 {"fp8_e4m3", 256},
                                                                 {"int8", 264},
                                                                 {"int4", 136},
                                                                 {"nvfp4", 144},
                                                                 {"turboquant_k8v4", 196},
                                                                 {"q8_0", 272},
                                                                 {"q5_1", 192},
                                                                 {"q4_0", 144},
                                                                 {"6bit", 192}}));
  CHECK(token_bytes({1, 1, 128, 128}, parse_cache_dtype(name)) == bytes);
}

TEST_CASE("a latent is stored once, with its RoPE key") {
  const Attention v3{128, 1, 128, 128, Latent{512, 64, 1536}};
  CHECK(token_bytes(v3, {}) == 1152);
  CHECK(token_bytes(v3, parse_cache_dtype("fp8_ds_mla")) == 656);
  CHECK(token_bytes({64, 1, 448, 512, Latent{448, 64}}, parse_cache_dtype("fp8_ds_mla")) == 584);
}

TEST_CASE("a window caps the layer's own tokens, and not its side cache or state") {
  const Layer layer{
      .attention =
          Attention{.query_heads = 4, .kv_heads = 2, .key_dim = 8, .value_dim = 4, .window = 100},
      .side_caches = {{SideCache::Kind::indexer, 16, 4}},
      .states = {{State::Kind::mamba, 1000, 4, 10, 3}}};
  const CacheSize size = cache_size(layer, 400, parse_cache_dtype("fp8"));
  CHECK(size.kv_elements == 24 * 100 + 16 * 100);
  CHECK(size.state_elements == 1030);
  CHECK(size.bytes() == 4000 + 4060);
}

TEST_CASE("reshaping changes the cache and the projections") {
  const Model model = llama_shape();
  CHECK(total_parameters(model) == 8'030'261'248);
  const auto [variant, kib] = GENERATE(table<const char*, Bytes>(
      {{"mha", 512}, {"GQA:8", 128}, {"mqa", 16}, {"mla", 36}, {"mla:256+32", 18}}));
  const Model reshaped = with_attention(model, variant);
  CHECK(bytes_per_token(reshaped.layers, {}) == kib * kKiB);
  CHECK(with_attention(reshaped, "gqa:8").layers == model.layers);
  CHECK(total_parameters(with_attention(model, "mha")) == 8'835'567'616);
  CHECK_THROWS_WITH(with_attention(model, "gqa:5"), mentions("5 KV heads do not divide 32"));
  CHECK_THROWS_AS(with_attention(model, "gqa"), InputError);
}

TEST_CASE("tensor parallelism copies KV heads past their count, and never splits a latent") {
  const Model model = llama_shape();
  const auto shard_token_bytes = [](const Model& m, Count tp) {
    return bytes_per_token(shard_model(m, {tp}, {32})[0].layers, {});
  };
  CHECK(shard_token_bytes(model, 8) == 16 * kKiB);
  CHECK(shard_token_bytes(model, 16) == 16 * kKiB);
  CHECK(shard_token_bytes(with_attention(model, "mla"), 8) == 36 * kKiB);
  CHECK_THAT(split_problem(model, {3}).value(), mentions("--tp 1, 2, 4, 8, 16, 32"));
  CHECK_THAT(split_problem(model, {.tp = 16, .dcp = 4}).value(), mentions("--dcp 1, 2"));
}

TEST_CASE("leftover layers go where the engine puts them") {
  using Counts = std::vector<Count>;
  CHECK(stage_layer_counts(61, 4, Leftovers::before_last_stage) == Counts{15, 15, 16, 15});
  CHECK(stage_layer_counts(62, 4, Leftovers::last_stages) == Counts{15, 15, 16, 16});
  CHECK(stage_layer_counts(61, 4, Leftovers::first_stages) == Counts{16, 15, 15, 15});
}

TEST_CASE("a sliding window touches one page more than a chunk") {
  PageGroup group{.holds = PageGroup::Holds::sliding_window, .page_tokens = 16, .window = 1024};
  CHECK(group.pages(100) == 7);
  CHECK(group.pages(32'768) == 65);
  group.holds = PageGroup::Holds::chunk;
  CHECK(group.pages(32'768) == 64);
}

TEST_CASE("property: unpaged groups take the cache's size, and stages add up to the weights") {
  std::mt19937 random(3);
  for (int i = 0; i < 200; ++i) {
    const Model model = random_model(random);
    const auto context = static_cast<Tokens>(1 + random() % 20'000);
    const CacheDtype dtype = parse_cache_dtype(i % 2 == 0 ? "bf16" : "q4_0");
    REQUIRE(Pool{.groups = exact_groups(model.layers, dtype)}.conversation_bytes(context) ==
            cache_size(model.layers, context, dtype).bytes());
    const Count pp = pick(random, {1, 2, 5});
    Bytes held = 0;
    for (const Shard& shard :
         shard_model(model, {.pp = pp},
                     stage_layer_counts(std::ssize(model.layers), pp, Leftovers::last_stages)))
      held += shard.weights_bytes;
    REQUIRE(held == weights_bytes(model));
  }
}

}  // namespace kvplan
