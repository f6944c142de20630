# Vision and audio encoders. They add parameters, and nothing to a conversation's cache.

.tower:
  Width: hidden_size
  Depth: num_hidden_layers
  Inner: intermediate_size
  Matrices: 2
  Block: 4 * Width * Width + Matrices * Width * Inner + Inner + 9 * Width
  Patch: 3 * patch_size * patch_size * Width
  Positions: (image_size // patch_size) * (image_size // patch_size) * Width
  Extras: 0
  Parameters: Depth * Block + Patch + Positions + Extras

.unknown_tower:
  Width: embed_dim ?? vt_hidden_size ?? hidden_size ?? d_model ?? width
  Depth: num_hidden_layers ?? depth ?? vt_num_hidden_layers ?? encoder_layers ?? num_blocks ??
    layers
  Inner: intermediate_size ?? vt_intermediate_size ?? encoder_ffn_dim ?? mlp_dim ?? (mlp_ratio ?? 4)
    * Width // 1
  Parameters: if(Width and Depth, Depth * Width * (4 * Width + 2 * Inner))
  Note: if(not (Width and Depth), 'The weights leave out an encoder whose size the config does not
    give.')

clip_vision_model:
  like: .tower
  defaults: {hidden_size: 768, num_hidden_layers: 12, intermediate_size: 3072, patch_size: 32,
    image_size: 224}

siglip_vision_model:
  like: .tower
  defaults: {hidden_size: 768, num_hidden_layers: 12, intermediate_size: 3072, patch_size: 16,
    image_size: 224}
  Extras: if(vision_use_head == false, 0, Block)

siglip2_vision_model:
  like: siglip_vision_model
  defaults: {num_patches: 256}
  Positions: num_patches * Width

idefics3_vision:
  like: .tower
  defaults: {hidden_size: 1152, num_hidden_layers: 12, intermediate_size: 3072, patch_size: 32,
    image_size: 224}

idefics2_vision:
  like: .tower
  defaults: {hidden_size: 768, num_hidden_layers: 12, intermediate_size: 3072, patch_size: 32,
    image_size: 224}

pixtral:
  like: .tower
  defaults: {hidden_size: 1024, num_hidden_layers: 24, intermediate_size: 4096, patch_size: 16}
  Matrices: 3
  Positions: 0

internvl_vision:
  like: .tower
  defaults: {hidden_size: 1024, num_hidden_layers: 24, intermediate_size: 4096}
  Patch: 600 * Width
  Positions: 1025 * Width

llama4_vision_model:
  like: .tower
  defaults: {hidden_size: 768, num_hidden_layers: 34, intermediate_size: 5632, patch_size: 14,
    image_size: 448, projector_input_dim: 4096, projector_output_dim: 4096, vision_output_dim: 7680}
  Extras: projector_input_dim * (Inner + projector_output_dim) + vision_output_dim * TextHidden

mllama_vision_model:
  like: .tower
  defaults: {hidden_size: 1280, num_hidden_layers: 32, num_global_layers: 8,
    intermediate_size: 5120, patch_size: 14, image_size: 448, max_num_tiles: 4,
    vision_output_dim: 7680}
  Depth: num_hidden_layers + num_global_layers
  Extras: 9 * max_num_tiles * Positions + vision_output_dim * TextHidden

gemma4_vision:
  like: .tower
  defaults: {hidden_size: 768, num_hidden_layers: 16, intermediate_size: 3072, patch_size: 16,
    position_embedding_size: 10240}
  Matrices: 3
  Positions: 2 * position_embedding_size * Width

gemma4_audio:
  Parameters: hidden_size * (24 * num_hidden_layers * hidden_size + hidden_size + output_proj_dims)
    + output_proj_dims * TextHidden
  defaults: {hidden_size: 1024, num_hidden_layers: 12, output_proj_dims: 1536}

# MobileNet V5 and a conformer, whose sizes do not vary.
gemma3n_vision:
  Width: 0
  Parameters: 299000000

gemma3n_audio:
  Parameters: 684000000

qwen2_vl_vision:
  like: .tower
  defaults: {embed_dim: 1280, depth: 32, mlp_ratio: 4, temporal_patch_size: 2, patch_size: 14,
    spatial_merge_size: 2}
  Width: embed_dim
  Depth: depth
  Inner: Width * mlp_ratio // 1
  Patch: 3 * temporal_patch_size * patch_size * patch_size * Width
  Positions: 0
  Merged: Width * spatial_merge_size * spatial_merge_size
  Merger: Merged * (Merged + TextHidden)
  Extras: Merger

qwen2_5_vl_vision:
  like: qwen2_vl_vision
  defaults: {hidden_size: 3584, intermediate_size: 3420}
  Width: hidden_size
  Inner: intermediate_size
  Matrices: 3

qwen3_vl_vision:
  like: qwen2_vl_vision
  defaults: {hidden_size: 1152, depth: 27, intermediate_size: 4304, patch_size: 16,
    num_position_embeddings: 2304, deepstack_visual_indexes: [8, 16, 24]}
  Width: hidden_size
  Inner: intermediate_size
  Positions: num_position_embeddings * Width
  Extras: Merger * (1 + len(deepstack_visual_indexes))

qwen3_5_vision:
  like: qwen3_vl_vision
  Extras: Merger

exaone4_5_vision:
  like: qwen2_5_vl_vision
  defaults: {num_heads: 16, num_key_value_heads: 8}
  Block: 2 * Width * (Width + Width // num_heads * num_key_value_heads) + 3 * Width * Inner

glm4v_vision:
  like: .tower
  defaults: {hidden_size: 1536, depth: 24, out_hidden_size: 4096, patch_size: 14, image_size: 336,
    intermediate_size: 13696}
  Depth: depth
  Inner: out_hidden_size
  Matrices: 3
  MergerInner: intermediate_size
  Extras: out_hidden_size * (out_hidden_size + 3 * MergerInner + 4 * Width)

glm_ocr_vision:
  like: glm4v_vision
  defaults: {hidden_size: 1024, intermediate_size: 4096, out_hidden_size: 1536}
  Inner: intermediate_size
  MergerInner: projection_intermediate_size ?? 3 * out_hidden_size

ovis2_vision:
  like: .unknown_tower
  defaults: {hidden_size: 1024, num_hidden_layers: 24, intermediate_size: 2816, vocab_size: 16384,
    hidden_stride: 1}
  Parameters: Depth * Width * (4 * Width + 3 * Inner) + vocab_size * (Width * hidden_stride *
    hidden_stride + TextHidden)
