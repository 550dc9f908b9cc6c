"""Valid models of ONNX Runtime's own operators, in the notation of `samples.py`, which has some more."""

from .cases import Case
from .samples import SIZES, model_of, sample_cases

TWO = "total = Constant<value=int32{2}>()"
GQA = "y, keys, values = ms.GroupQueryAttention<num_heads=4, kv_num_heads=2"
QKV = "float[N,1,64] q, float[N,1,32] k, float[N,1,32] v"
CACHE = "float[N,2,P,16] past_k, float[N,2,P,16] past_v, int32[N] lengths"
NBITS = "y = ms.MatMulNBits<K=64, N=8"
ROUTED = "float[N,32] x, float[N,4] router"
INT8 = "c_scale, c_zero"

FUSED = {
    "attention-with-mask": (
        "float[N,S,16] x, float[16,48] c_w, float[48] c_b, int32[N,S] mask",
        "y = ms.Attention<num_heads=4>(x, c_w, c_b, mask)",
    ),
    "attention-with-bias": (
        "float[N,S,16] x, float[16,48] c_w, float[48] c_b, int32[N] lengths, float[1,4,S,S] bias",
        'y = ms.Attention<num_heads=4, scale=0.5>(x, c_w, c_b, lengths, "", bias)',
    ),
    "quantized-attention-by-column": (
        "uint8[N,S,8] x, uint8[8,24] c_w, float[24] c_b, float[24] c_s, uint8[24] c_z, int32[N,S] mask",
        "y = ms.QAttention<num_heads=2>(x, c_w, c_b, c_scale, c_s, mask, c_zero, c_z)",
    ),
    "heads-with-bias-and-mask": (
        "float[N,S,16] q, float[N,P,16] k, float[N,P,8] v, float[40] c_b, int32[N,P] mask, float[N,1,S,P] bias",
        "y = ms.MultiHeadAttention<num_heads=4>(q, k, v, c_b, mask, bias)",
    ),
    "causal-heads": (
        "float[N,S,16] q, float[N,S,16] k, float[N,S,16] v, float[N,4,P,4] past_k, float[N,4,P,4] past_v",
        'y, keys, values = ms.MultiHeadAttention<num_heads=4, unidirectional=1>(q, k, v, "", "", "", past_k, past_v)',
    ),
    "decoder-heads": (
        "float[N,1,16] q, float[N,4,P,4] k, float[N,4,P,4] v",
        "y = ms.DecoderMaskedMultiHeadAttention<num_heads=4>(q, k, v)",
    ),
    "grouped-step": (f"{QKV}, {CACHE}", f"{TWO} {GQA}>(q, k, v, past_k, past_v, lengths, total)"),
    "grouped-prompt": (
        "float[N,2,64] q, float[N,2,32] k, float[N,2,32] v, int32[N] lengths",
        f'{TWO} {GQA}, local_window_size=4>(q, k, v, "", "", lengths, total)',
    ),
    "grouped-rotating": (
        f"float[N,1,128] qkv, {CACHE}, float[16,8] c_cos, float[16,8] c_sin",
        f'{TWO} {GQA}, do_rotary=1>(qkv, "", "", past_k, past_v, lengths, total, c_cos, c_sin)',
    ),
    "grouped-with-sinks": (
        f"{QKV}, {CACHE}, float[1,4,1,2] bias, float[4] c_sinks",
        f'{TWO} {GQA}, softcap=30.0>(q, k, v, past_k, past_v, lengths, total, "", "", "", bias, c_sinks)',
    ),
    "grouped-quantized-cache": (
        f"{QKV}, {CACHE.replace('float', 'int8')}, float[1] c_s",
        f"""{TWO} {GQA}, k_quant_type="PER_TENSOR", v_quant_type="PER_TENSOR", kv_cache_bit_width=8>(
        q, k, v, past_k, past_v, lengths, total, "", "", "", "", "", c_s, c_s)""",
    ),
    "grouped-shared-cache": (
        f"float[N,1,64] q, float[N,0,32] none, {CACHE}",
        f"{TWO} {GQA}>(q, none, none, past_k, past_v, lengths, total)",
    ),
    "grouped-halves": (
        f"{QKV}, {CACHE}".replace("float", "float16"),
        f"{TWO} {GQA}>(q, k, v, past_k, past_v, lengths, total)",
    ),
    "rotary-by-heads": (
        "float[N,2,S,8] x, int64[N,S] at, float[16,4] c_cos, float[16,4] c_sin",
        "y = ms.RotaryEmbedding<interleaved=1>(x, at, c_cos, c_sin)",
    ),
    "rotary-in-part": (
        "float[N,S,32] x, int64[1] first, float[16,4] c_cos, float[16,4] c_sin",
        "y = ms.RotaryEmbedding<num_heads=2, rotary_embedding_dim=8>(x, first, c_cos, c_sin)",
    ),
    "rotary-by-streams": (
        "float[N,S,32] x, int64[3,N,S] at, float[16,8] c_cos, float[16,8] c_sin",
        "y = ms.MRotaryEmbedding<num_heads=2, mrope_section=[4,2,2]>(x, at, c_cos, c_sin)",
    ),
    "embedding": (
        """int32[N,S] ids, int32[N,S] segments, float[10,8] c_words, float[16,8] c_places, float[2,8] c_segments,
        float[8] c_g, float[8] c_b, int32[N,S] mask""",
        "y, lengths = ms.EmbedLayerNormalization(ids, segments, c_words, c_places, c_segments, c_g, c_b, mask)",
    ),
    "quantized-embedding": (
        "int32[N,S] ids, uint8[10,8] c_words, uint8[16,8] c_places, uint8[8] c_g",
        """y, lengths = ms.QEmbedLayerNormalization(ids, "", c_words, c_places, "", c_g, c_g, "",
        c_scale, c_scale, "", c_scale, c_scale, c_zero, c_zero, "", c_zero, c_zero)""",
    ),
    "skip-norm": (
        "float[N,S,8] x, float[1,S,8] skip, float[8] c_g, float[8] c_beta, float[8] c_b",
        "y = ms.SkipLayerNormalization<epsilon=1e-5>(x, skip, c_g, c_beta, c_b)",
    ),
    "skip-rms-norm": (
        "float16[N,S,8] x, float16[N,S,8] skip, float16[8] c_g",
        'y, "", "", sum = ms.SkipSimplifiedLayerNormalization<epsilon=1e-5>(x, skip, c_g)',
    ),
    "rms-norm": ("float[N,S,8] x, float[8] c_g", "y = SimplifiedLayerNormalization<axis=-1, stash_type=1>(x, c_g)"),
    "gated-norm": ("float[N,S,8] x, float[4] c_g, float[N,S,8] gate", "y = ms.GatedRMSNorm(x, c_g, gate)"),
    "gated-sum": ("float[N,S,8] x, float[N,S,8] z, float[N,S,1] gate", "y = ms.GatedAdd(x, z, gate)"),
    "biased-gelu": ("float[N,S,8] x, float[8] c_b", "y = ms.BiasGelu(x, c_b)"),
    "fast-gelu": ("float[N,S,8] x, float[8] c_b", "y = ms.FastGelu(x, c_b) z = ms.QuickGelu<alpha=1.0>(x)"),
    "scaled-swish": ("float[N,8] x", "y = ms.ScaledSiLU(x, c_scale)"),
    "convolution-with-sum": (
        "float[N,2,S,P] x, float[4,2,3,3] c_w, float[4] c_b, float[N,4,S,P] z",
        'y = ms.FusedConv<activation="Clip", activation_params=[0.0,6.0], pads=[1,1,1,1]>(x, c_w, c_b, z)',
    ),
    "leaky-gemm": (
        "float[N,4] x, float[4,6] c_w, float[6] c_b",
        'y = ms.FusedGemm<activation="LeakyRelu", activation_alpha=0.1>(x, c_w, c_b)',
    ),
    "scaled-scores": ("float[N,2,S,4] q, float[N,2,P,4] k", "y = ms.FusedMatMul<alpha=0.5, transB=1>(q, k)"),
    "four-bits": (
        "float[N,S,64] x, uint8[8,2,16] c_w, float[8,2] c_s",
        f"{NBITS}, bits=4, block_size=32, accuracy_level=4>(x, c_w, c_s)",
    ),
    "four-bits-asymmetric": (
        "float[N,64] x, uint8[8,4,8] c_w, float[32] c_s, uint8[16] c_z, float[8] c_b",
        f'{NBITS}, bits=4, block_size=16>(x, c_w, c_s, c_z, "", c_b)',
    ),
    "four-bits-reordered": (
        "float[N,64] x, uint8[8,2,16] c_w, float[8,2] c_s, float[8,2] c_z, int32[64] c_groups",
        f"{NBITS}, bits=4, block_size=32>(x, c_w, c_s, c_z, c_groups)",
    ),
    "eight-bits": (
        "float16[N,S,64] x, uint8[8,2,32] c_w, float16[8,2] c_s, uint8[8,2] c_z",
        f"{NBITS}, bits=8, block_size=32>(x, c_w, c_s, c_z)",
    ),
    "lookup-of-nibbles": (
        "int64[N,S] ids, int4[10,64] c_table, float[10,2] c_s, int4[10,2] c_z",
        "y = ms.GatherBlockQuantized<block_size=32, gather_axis=0, quantize_axis=1>(c_table, ids, c_s, c_z)",
    ),
    "lookup-of-bytes": (
        "int32[N] ids, uint8[10,32] c_table, float16[10,4] c_s, uint8[10,2] c_z",
        "y = ms.GatherBlockQuantized<block_size=16, bits=4>(c_table, ids, c_s, c_z)",
    ),
    "experts": (
        f"{ROUTED}, float[4,16,32] c_up, float[4,16] c_a, float[4,32,16] c_down, float[4,32] c_b",
        'y = ms.MoE<k=2, activation_type="gelu">(x, router, c_up, c_a, c_down, c_b)',
    ),
    "quantized-experts": (
        f"{ROUTED}, uint8[4,32,16] c_up, float[4,32] c_s, uint8[4,32,8] c_down, float[4,32] c_t",
        'y = ms.QMoE<k=2, activation_type="swiglu", swiglu_fusion=1>(x, router, c_up, c_s, "", c_down, c_t)',
    ),
    "experts-in-blocks": (
        f"{ROUTED}, uint8[4,128,32] c_up, float[4,128,2] c_s, float[4,128] c_a, uint8[4,32,64] c_down, "
        "float[4,32,4] c_t",
        """y = ms.QMoE<k=1, activation_type="swiglu", swiglu_fusion=1, expert_weight_bits=8, block_size=16>(
        x, router, c_up, c_s, c_a, c_down, c_t)""",
    ),
    "experts-with-zero-points": (
        f"{ROUTED}, uint8[4,64,16] c_up, float[4,64,2] c_s, uint8[4,32,16] c_down, float[4,32,2] c_t, "
        "uint8[4,64,1] c_z, uint8[4,32,1] c_u",
        """y = ms.QMoE<k=2, activation_type="swiglu", swiglu_fusion=1, block_size=16>(
        x, router, c_up, c_s, "", c_down, c_t, "", "", "", "", c_z, c_u)""",
    ),
    "router": ("float[N,8] x, float[8] c_b", "y = ms.MoEGroupRouter<top_k=2, n_group=2>(x, c_b)"),
    "linear-attention": (
        "float[N,S,16] q, float[N,S,8] k, float[N,S,12] v, float[N,2,4,6] state, float[N,S,2] decay, float[N,S,2] rate",
        "y, next = ms.LinearAttention<q_num_heads=4, kv_num_heads=2>(q, k, v, state, decay, rate)",
    ),
    "linear-gates": (
        "float[N,S,4] a, float[4] c_bias, float[4] c_decay, float[N,S,4] b",
        "y, z = ms.LinearAttentionGate(a, c_bias, c_decay, b)",
    ),
    "causal-convolution": (
        "float[N,4,S] x, float[4,1,3] c_w, float[4] c_b, float[N,4,2] state",
        'y, next = ms.CausalConvWithState<activation="silu">(x, c_w, c_b, state)',
    ),
    "delta-rule": (
        """float[N,S,2,4] q, float[N,S,2,4] k, float[N,S,4,6] v, float[N,S,4] decay, float[N,S,4] rate,
        float[N,4,6,4] state""",
        'y, next = ms.GatedDeltaNet(q, k, v, "", decay, rate, state)',
    ),
    "packed-delta-rule": (
        "float[N,S,40] qkv, float[N,S,4] rate, float[N,4,6,4] state",
        'y, next = ms.GatedDeltaNet<update_rule="delta">(qkv, "", "", "", "", rate, state)',
    ),
    "ngrams": (
        "int64[N,S] ids, int64[3] c_factors, int64[4] c_sizes, int64[N,2] past",
        "y, next = ms.NGramHashMapping<max_ngram_size=3, n_head_per_ngram=2, pad_id=0>(ids, c_factors, c_sizes, past)",
    ),
    "integer-products": (
        "uint8[N,S,4] x, int8[4,6] c_w, float[6] c_s, int8[6] c_z, float[6] c_b",
        "y = ms.MatMulIntegerToFloat(x, c_w, c_scale, c_s, c_zero, c_z, c_b)",
    ),
    "dynamic-products": (
        "float[N,S,4] x, uint8[4,6] c_w, float[6] c_s, uint8[6] c_z, float[6] c_b",
        "y = ms.DynamicQuantizeMatMul(x, c_w, c_s, c_z, c_b)",
    ),
    "integer-gemm": (
        "uint8[N,4] x, int8[6,4] c_w, float[6] c_s, int8[6] c_z, int32[6] c_b",
        f"y = ms.QGemm<transB=1>(x, {INT8}, c_w, c_s, c_z, c_b, {INT8})",
    ),
    "integer-convolution": (
        "uint8[N,S,P,2] x, uint8[4,2,3,3] c_w, int32[4] c_b",
        f"y = ms.QLinearConv<channels_last=1, pads=[1,1,1,1]>(x, {INT8}, c_w, {INT8}, {INT8}, c_b)",
    ),
    "integer-product": ("uint8[N,4] a, uint8[4] b", f"y = ms.QLinearMul(a, {INT8}, b, {INT8}, {INT8})"),
    "integer-softmax": ("uint8[N,4] x", f"y = ms.QLinearSoftmax<axis=-1, opset=13>(x, {INT8}, {INT8})"),
    "integer-relu": ("uint8[N,4] x", f"y = ms.QLinearLeakyRelu<alpha=0.1>(x, {INT8}, {INT8})"),
    "integer-choice": (
        "bool[N,1] c, uint8[N,4] a, uint8[4] b",
        f"y = ms.QLinearWhere(c, a, {INT8}, b, {INT8}, {INT8})",
    ),
    "sixteen-bits": (
        "float[N,4] x, float[4] c_s, uint16[4] c_z",
        "q = ms.QuantizeLinear<axis=1>(x, c_s, c_z) y = ms.DequantizeLinear<axis=1>(q, c_s, c_z)",
    ),
    "slices": ("float[N,S] x", "y = ms.UnfoldTensor<size=3, step=2>(x)"),
    "regions": (
        "float[N,2,S,P] x, float[3,4] boxes, int32[3] images, int32[2] c_size",
        "y = ms.CropAndResize(x, boxes, images, c_size)",
    ),
    "early-twins": (
        "float[N,2,S,P] x, float[N,3,4,2] grid, int64[2,1] c_at",
        "y = ms.GridSample(x, grid) z = ms.Trilu(x) w = ms.GatherND(x, c_at)",
    ),
    "inverse": ("float[N,3,3] x", "y = ms.Inverse(x)"),
}


def uses_runtime_operators(case):
    return any(node.domain == "com.microsoft" for node in case.model.graph.node)


def fused_cases():
    cases = [Case(f"fused.{name}", model_of(*texts)) for name, texts in FUSED.items()]
    for case in cases:
        for dim in (dim for value in case.model.graph.input for dim in value.type.tensor_type.shape.dim):
            dim.dim_value = SIZES[0].get(dim.dim_param, dim.dim_value)
    return cases + list(filter(uses_runtime_operators, sample_cases()))
