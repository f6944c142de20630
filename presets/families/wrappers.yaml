# Multimodal models: a language model, named by `text` where the file does not, and its towers.
# Projectors, and encoders given as one figure, are approximate: they are sized as in the type's
# published model, and change the weights alone.

.wrapper:
  Tied: tie_word_embeddings ?? TextTied
  Projector: 0

.unknown_wrapper:
  like: .wrapper
  text: own
  towers: {vision_config: .unknown_tower, audio_config: .unknown_tower}

# The projector is an MLP over Merge patches at a time.
.llava:
  like: .wrapper
  Tied: tie_word_embeddings or TextTied
  Merge: 1
  Projector: (Merge * (VisionWidth ?? 0) + TextHidden + 2) * TextHidden

.qwen_vl:
  like: .wrapper
  Tied: tie_word_embeddings or TextTied

llava:
  like: .llava
  text: llama
  towers: {vision_config: clip_vision_model}
  Encoders: if(mm_vision_tower and not vision_config, 324000000)

llava_llama:
  like: llava

llava_next:
  like: llava

llava_next_video:
  like: llava

vipllava:
  like: llava
  Merge: len(vision_feature_layers) or 5

video_llava:
  like: llava
  Encoders: 303000000

llava_onevision:
  like: .llava
  text: qwen2
  towers: {vision_config: siglip_vision_model}

mistral3:
  like: .wrapper
  text: mistral
  towers: {vision_config: pixtral}
  Projector: (VisionWidth + TextHidden) * TextHidden + 4 * VisionWidth * VisionWidth

lighton_ocr:
  like: mistral3
  text: qwen3

aya_vision:
  like: .llava
  text: cohere2
  towers: {vision_config: siglip_vision_model}
  Inner: alignment_intermediate_size ?? TextHidden
  Projector: Inner * (4 * VisionWidth + TextHidden // 2)

cohere2_vision:
  like: aya_vision

cohere_compass:
  like: .wrapper
  text: cohere_compass_text
  towers: {vision_config: qwen3_vl_vision}

gemma3:
  like: .wrapper
  text: gemma3_text
  towers: {vision_config: siglip_vision_model}
  Projector: VisionWidth * (TextHidden + 1)

shieldgemma2:
  like: gemma3

paligemma:
  like: gemma3
  text: gemma

gemma3n:
  like: .wrapper
  text: gemma3n_text
  towers: {vision_config: gemma3n_vision, audio_config: gemma3n_audio}

gemma4:
  like: .wrapper
  text: gemma4_text
  towers: {vision_config: gemma4_vision, audio_config: gemma4_audio}
  Projector: VisionWidth * TextHidden

gemma4_unified:
  like: .wrapper
  text: gemma4_unified_text
  Encoders: if(vision_config, TextHidden * (TextHidden + 9800))

gemma4_assistant:
  like: .wrapper
  text: gemma4_text
  Refusal: ('it drafts tokens from the cache of another model; plan for that model instead')

gemma4_unified_assistant:
  like: gemma4_assistant

diffusion_gemma:
  like: .wrapper
  text: gemma4_text
  Refusal: ('it denoises blocks of tokens, with memory that kvplan does not model')

llama4:
  like: .wrapper
  text: llama4_text
  towers: {vision_config: llama4_vision_model}
  Tied: TextTied

mllama:
  like: .wrapper
  text: mllama_text_model
  towers: {vision_config: mllama_vision_model}

muse_glimmer:
  like: .wrapper
  text: muse_glimmer_text
  towers: {vision_config: .unknown_tower}
  Projector: 4096 * (4 * VisionWidth + 4096 + TextHidden)

qwen2_vl:
  like: .qwen_vl
  text: qwen2_vl_text
  towers: {vision_config: qwen2_vl_vision}

qwen2_5_vl:
  like: .qwen_vl
  text: qwen2_5_vl_text
  towers: {vision_config: qwen2_5_vl_vision}

qwen3_vl:
  like: .wrapper
  text: qwen3_vl_text
  towers: {vision_config: qwen3_vl_vision}

qwen3_vl_moe:
  like: .wrapper
  text: qwen3_vl_moe_text
  towers: {vision_config: qwen3_vl_vision}

qwen3_5:
  like: .wrapper
  text: qwen3_5_text
  towers: {vision_config: qwen3_5_vision}

qwen3_5_moe:
  like: .wrapper
  text: qwen3_5_moe_text
  towers: {vision_config: qwen3_5_vision}

qwen4_exp:
  like: .wrapper
  text: qwen4_exp_text
  towers: {vision_config: qwen3_5_vision}

qwen2_5_omni_thinker:
  like: .wrapper
  text: qwen2_5_omni_text
  towers: {vision_config: qwen2_5_vl_vision, audio_config: .unknown_tower}
  Tied: tie_word_embeddings

qwen3_omni_moe_thinker:
  like: .wrapper
  text: qwen3_omni_moe_text
  towers: {vision_config: qwen3_vl_vision, audio_config: .unknown_tower}

qwen2_5_omni:
  like: .wrapper
  text: qwen2_5_omni_thinker
  Note: ('Only the thinker is counted, as when it is served for text; speech output adds a second
    model.')

qwen3_omni_moe:
  like: qwen2_5_omni
  text: qwen3_omni_moe_thinker

qwen2_audio:
  like: .wrapper
  text: qwen2
  towers: {audio_config: .unknown_tower}

qwen3_asr:
  like: .wrapper
  text: qwen3
  towers: {audio_config: .unknown_tower}

qwen3_asr_thinker:
  like: qwen3_asr

fun_asr_nano:
  like: qwen3_asr

vibevoice_asr:
  like: .wrapper
  text: qwen2
  Encoders: 720000000

glmasr:
  like: .wrapper
  text: llama
  towers: {audio_config: .unknown_tower}
  Encoders: 2 * TextHidden * (5120 + TextHidden)

voxtral:
  like: .wrapper
  text: llama
  towers: {audio_config: .unknown_tower}
  Encoders: TextHidden * (5120 + TextHidden)

voxtral_realtime:
  like: voxtral
  text: voxtral_realtime_text
  Encoders: 370000000
  Note: ('Its streaming audio encoder keeps a cache too, which is not counted.')

granite_speech:
  like: .wrapper
  text: granite
  Encoders: (encoder_config.num_layers ?? 0) * 26400000 + 36000000

granite_speech_plus:
  like: granite_speech

granite4_vision:
  like: .llava
  text: granite
  towers: {vision_config: siglip_vision_model}

glm4v:
  like: .qwen_vl
  text: glm4v_text
  towers: {vision_config: glm4v_vision}

glm46v:
  like: glm4v

glmga:
  like: glm4v

glm4v_moe:
  like: glm4v
  text: glm4v_moe_text

glm_ocr:
  like: .qwen_vl
  text: glm_ocr_text
  towers: {vision_config: glm_ocr_vision}

glm5_next:
  like: .wrapper
  text: glm5_next_text
  towers: {vision_config: glm_ocr_vision}

kimi_k25:
  like: .wrapper
  text: deepseek_v3
  towers: {vision_config: .unknown_tower}
  Projector: 4 * VisionWidth * (4 * VisionWidth + TextHidden + 1024)

kimi_vl:
  like: kimi_k25

kimi_k3:
  like: kimi_k25
  text: kimi_linear

kimi_k31:
  like: kimi_k3

deepseek_v41:
  like: .wrapper
  text: deepseek_v41_text
  towers: {vision_config: .unknown_tower}

deepseek_vl:
  like: .llava
  text: llama
  towers: {vision_config: siglip_vision_model}

deepseek_vl_hybrid:
  like: deepseek_vl
  Encoders: 97000000

deepseek_ocr2:
  like: .wrapper
  text: deepseek_ocr2_text
  Encoders: 455000000

# DeepSeek-VL2 and the first DeepSeek-OCR, whose encoders are of about one size.
deepseek_vl_v2:
  like: .wrapper
  text: deepseek_v2
  Encoders: 420000000

janus:
  like: .llava
  text: llama
  towers: {vision_config: .unknown_tower}
  Encoders: 72000000 + 16384 * TextHidden

minimax_m3_vl:
  like: .qwen_vl
  text: minimax_m3_vl_text
  towers: {vision_config: .unknown_tower}
  Projector: TextHidden * (VisionWidth + 6 * TextHidden)

inkling_mm_model:
  like: .wrapper
  text: inkling_text
  Encoders: 14900 * TextHidden

step3_vl:
  like: .wrapper
  text: step3_text
  towers: {vision_config: .unknown_tower}

step3p7:
  like: .wrapper
  text: step3p5
  towers: {vision_config: .unknown_tower}
  Projector: 90 * VisionWidth * VisionWidth

ernie4_5_vl_moe:
  like: .wrapper
  text: ernie4_5_vl_moe_text
  towers: {vision_config: .unknown_tower}
  Projector: 88 * VisionWidth * VisionWidth

paddleocr_vl:
  like: .qwen_vl
  text: paddleocr_vl_text
  towers: {vision_config: .unknown_tower}
  Projector: 4 * VisionWidth * (4 * VisionWidth + TextHidden)

hunyuan_vl:
  like: .wrapper
  text: hunyuan_vl_text
  towers: {vision_config: .unknown_tower}
  Projector: VisionWidth * (16 * VisionWidth + 4 * TextHidden + 17000)

exaone4_5:
  like: .wrapper
  text: exaone4
  towers: {vision_config: exaone4_5_vision}

cosmos3_edge:
  like: .wrapper
  text: cosmos3_edge_text
  towers: {vision_config: .unknown_tower}
  Tied: false
  Projector: 11520 * (4 * VisionWidth + TextHidden)

cosmos3_omni:
  like: qwen3_vl

internvl:
  like: .llava
  text: qwen2
  towers: {vision_config: internvl_vision}
  Merge: 4

internvl_chat:
  like: internvl

qianfan_ocr:
  like: internvl
  text: qwen3

idefics2:
  like: .wrapper
  text: mistral
  towers: {vision_config: idefics2_vision}
  Projector: 43 * TextHidden * TextHidden

idefics3:
  like: .wrapper
  text: llama
  towers: {vision_config: idefics3_vision}
  Projector: (scale_factor ?? 2) * (scale_factor ?? 2) * VisionWidth * TextHidden

smolvlm:
  like: idefics3

lfm2_vl:
  like: .wrapper
  text: lfm2
  towers: {vision_config: siglip2_vision_model}
  Projector: (projector_hidden_size ?? 2560) * (4 * VisionWidth + TextHidden)

minicpmv4_6:
  like: .wrapper
  text: qwen3_5_text
  towers: {vision_config: idefics3_vision}
  Projector: VisionWidth * (100 * VisionWidth + 4 * TextHidden)

ovis2:
  like: .wrapper
  text: qwen2
  towers: {vision_config: ovis2_vision}

aria:
  like: .llava
  text: aria_text
  towers: {vision_config: idefics3_vision}

got_ocr2:
  like: .wrapper
  text: qwen2
  Encoders: 96600000

pp_chart2table:
  like: got_ocr2

video_llama_3:
  like: .llava
  text: qwen2
  towers: {vision_config: .unknown_tower}

fast_vlm:
  like: .wrapper
  text: qwen2
  Encoders: 123000000 + TextHidden * (3072 + TextHidden)

perception_lm:
  like: .llava
  text: llama
  towers: {vision_config: .unknown_tower}

emu3:
  like: .wrapper
  text: emu3_text_model
  Encoders: 271000000

fuyu:
  like: .wrapper
  text: persimmon
  Encoders: 2700 * TextHidden

blip-2:
  like: .wrapper
  text: opt
  towers: {vision_config: .unknown_tower}
  Encoders: 106000000

instructblip:
  like: blip-2
  Encoders: 187000000

instructblipvideo:
  like: instructblip

kosmos-2:
  like: .wrapper
  text: kosmos_2_text_model
  towers: {vision_config: .unknown_tower}
  Projector: TextHidden * (VisionWidth + 4 * TextHidden)

kosmos-2.5:
  like: kosmos-2
  text: kosmos_2_5_text_model
  Encoders: 124000000

# These keep the language model's keys at their own level.
chameleon:
  like: [.decoder, .wide_qk_norm]
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 65536, num_attention_heads: 32,
    num_key_value_heads: 32, intermediate_size: 11008, max_position_embeddings: 4096}
  Encoders: 29000000

git:
  like: .classic
  defaults: {num_hidden_layers: 6, hidden_size: 768, vocab_size: 30522, num_attention_heads: 12,
    intermediate_size: 3072, max_position_embeddings: 1024}
  towers: {vision_config: .unknown_tower}
  Tables: max_position_embeddings * Hidden

idefics:
  like: .decoder
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 32000, num_attention_heads: 32,
    intermediate_size: 11008, cross_layer_interval: 1, max_position_embeddings: 2048}
  towers: {vision_config: .unknown_tower}
  KvHeads: Heads
  MixerWeights: if(i % cross_layer_interval == 0, Hidden * (2 * Hidden + 3 * DenseWidth + 2 *
    (vision_config.embed_dim ?? 768)))

evolla:
  like: .decoder
  defaults: {num_hidden_layers: 32, hidden_size: 4096, vocab_size: 128256, num_attention_heads: 32,
    num_key_value_heads: 8, intermediate_size: 14336, aligner_num_add_layers: 8,
    max_position_embeddings: 8192}
  Encoders: 650000000 + 13 * aligner_num_add_layers * Hidden * Hidden

kyutai_speech_to_text:
  like: .decoder
  defaults: {num_hidden_layers: 48, hidden_size: 2048, vocab_size: 4001, num_attention_heads: 32,
    sliding_window: 375, ffn_dim: 11264, num_codebooks: 32, codebook_vocab_size: 2049,
    max_position_embeddings: 750}
  DenseWidth: ffn_dim / 2
  Tables: num_codebooks * codebook_vocab_size * Hidden
  Encoders: 80000000

phi4_multimodal:
  like: .decoder
  defaults: {num_hidden_layers: 32, hidden_size: 3072, vocab_size: 200064, num_attention_heads: 32,
    num_key_value_heads: 8, intermediate_size: 8192, max_position_embeddings: 131072}
  Encoders: 908000000

phi4mm:
  like: phi4_multimodal

phi3_v:
  like: .decoder
  Encoders: 325000000

minicpmv:
  like: .decoder
  towers: {vision_config: .unknown_tower}
  Projector: Hidden * (5 * Hidden + (VisionWidth ?? 0))

minicpmo:
  like: minicpmv
  towers: {audio_config: .unknown_tower}

dots_ocr:
  like: qwen2
  towers: {vision_config: .unknown_tower}

# Its expert settings are pairs, for text and for images.
ernie4_5_moe_vl:
  like: ernie4_5_vl_moe_text
  towers: {vision_config: .unknown_tower}
  Experts: moe_num_experts[0]
  Sparse: i >= moe_layer_start_index[0]
  Projector: 88 * VisionWidth * VisionWidth

molmo:
  like: .decoder
  DenseWidth: intermediate_size // 2
  Encoders: 400000000
