# Engines choose a model's code by the first of its `architectures`. These classes come with no
# model_type, or with one that engines do not go by, so the class names the family.

AliceAIForCausalLM: alice_ai

BailingMoeV3ForCausalLM: bailing_moe_v3

DomynEdgeForCausalLM: domyn_edge

Grok1ForCausalLM: grok-1

LongcatFlashForCausalLM: longcat_flash

LongcatFlashNgramForCausalLM: longcat_flash

MiniCPMForCausalLM: minicpm

MiniCPM3ForCausalLM: minicpm3

PanguUltraMoEForCausalLM: pangu_ultra_moe

Rnj1ForCausalLM: rnj1

SolarForCausalLM: solar

Step1ForCausalLM: step1
