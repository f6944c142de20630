# Engines choose a model's code by the first of its `architectures`. These classes come with no
# model_type, or with one that belongs to another layout, so the class names the family.

BailingMoeV3ForCausalLM: bailing_moe_v3

Grok1ForCausalLM: grok-1

LongcatFlashForCausalLM: longcat_flash

LongcatFlashNgramForCausalLM: longcat_flash
