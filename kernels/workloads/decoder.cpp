// The layers of a decoder-only language model, from its Hugging Face config.json.
#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/json/serialize.hpp>

#include "kernels/workloads/workload.h"
#include "models/analysis/source_text.h"
#include "models/spec/names.h"
#include "models/spec/text.h"
#include "platforms/device/saved_json.h"

namespace ascsim::workloads {
namespace {

namespace json = boost::json;

struct Family {
    const char* type;
    const char* architecture;
    bool has_window = false;
    bool normalises_heads = false;
    const char* experts = nullptr;  // the key that counts them
};

constexpr Family kFamilies[] = {
    {"llama", "LlamaForCausalLM"},
    {"mistral", "MistralForCausalLM", true},
    {"mixtral", "MixtralForCausalLM", true, false, "num_local_experts"},
    {"qwen2", "Qwen2ForCausalLM"},
    {"qwen2_moe", "Qwen2MoeForCausalLM", false, false, "num_experts"},
    {"qwen3", "Qwen3ForCausalLM", false, true},
    {"qwen3_moe", "Qwen3MoeForCausalLM", false, true, "num_experts"},
    {"phi3", "Phi3ForCausalLM", true},
    {"gemma", "GemmaForCausalLM"},
    {"gpt2", "GPT2LMHeadModel"},
};
constexpr std::uint32_t kWidestHead = 1024, kMostHeads = 1024, kMostExperts = 4096;

class Config {
public:
    Config(std::string file, const std::string& text)
        : file_(std::move(file)), root_(parse_saved_json(text, file_, "; give a model's config.json")) {}

    const json::value* find(const char* key) const {
        const json::value* value = root_.is_object() ? root_.get_object().if_contains(key) : nullptr;
        return value != nullptr && !value->is_null() ? value : nullptr;
    }

    // The value as the file has it. A string loses its quotes, and a list of one value its brackets.
    std::string text(const char* key, const std::string& otherwise = {}) const {
        const json::value* value = find(key);
        if (value != nullptr && value->is_array() && value->get_array().size() == 1) {
            value = &value->get_array().front();
        }
        return value == nullptr     ? otherwise
               : value->is_string() ? analysis::printable(std::string(value->get_string()))
                                    : json::serialize(*value);
    }

    std::uint32_t size(const char* key, std::uint64_t most = kLargestSize) const {
        if (find(key) == nullptr) {
            throw UsageError(fmt::format("{} has no {}; add it", file_, key));
        }
        return whole_number(text(key), file_ + ": " + key, most);
    }
    std::uint32_t size_or(const char* key, std::uint32_t otherwise, std::uint64_t most = kLargestSize) const {
        return find(key) == nullptr ? otherwise : size(key, most);
    }

    double real(const char* key, double otherwise) const {
        const json::value* value = find(key);
        if (value != nullptr &&
            !(value->is_number() && value->to_number<double>() > 0 && value->to_number<double>() <= 1)) {
            refuse(key, "write a number above 0 and at most 1, without quotes");
        }
        return value == nullptr ? otherwise : value->to_number<double>();
    }

    [[noreturn]] void refuse(const char* key, const std::string& remedy) const {
        constexpr std::size_t kShown = 100;
        throw UsageError(fmt::format("{}: {} is {}; {}", file_, key, text(key).substr(0, kShown), remedy));
    }

    const Family& family() const {
        const std::string type = lower_case(text("model_type"));
        const std::string architecture = text("architectures");
        std::vector<std::string> known;
        for (const Family& family : kFamilies) {
            if (!(type + architecture).empty() && (type.empty() || type == family.type) &&
                (architecture.empty() || lower_case(architecture) == lower_case(family.architecture))) {
                return family;
            }
            known.emplace_back(family.type);
        }
        throw UsageError(
            fmt::format("{}: {}; the known ones are the causal language models of {}", file_,
                        (type + architecture).empty()
                            ? "no model_type names the architecture"
                            : fmt::format("the architecture {:.100}{}{:.100} is not modelled", architecture,
                                          architecture.empty() || type.empty() ? "" : " of model_type ", type),
                        join(known, ", ")));
    }

private:
    std::string file_;
    json::value root_;
};

struct Model {
    explicit Model(const Config& config);

    const Family& family;
    const bool classic;  // as GPT-2: layer norm, no rotation, no gate
    std::uint32_t blocks, hidden, heads, kv_heads = 0, head = 0, inner = 0, vocabulary, window = 0;
    std::uint32_t experts = 0, chosen = 0, shared_inner = 0;
    bool gelu = false;
    float epsilon;
};

Model::Model(const Config& config)
    : family(config.family()),
      classic(std::string(family.type) == "gpt2"),
      blocks(config.size(classic ? "n_layer" : "num_hidden_layers")),
      hidden(config.size(classic ? "n_embd" : "hidden_size")),
      heads(config.size(classic ? "n_head" : "num_attention_heads", kMostHeads)),
      vocabulary(config.size("vocab_size")),
      epsilon(static_cast<float>(config.real(classic ? "layer_norm_epsilon" : "rms_norm_eps", 1e-5))) {
    kv_heads = config.size_or("num_key_value_heads", heads);
    if (heads % kv_heads != 0) {
        config.refuse("num_key_value_heads", fmt::format("it must divide the {} attention heads", heads));
    }
    const bool stated = config.find("head_dim") != nullptr;
    head = stated ? config.size("head_dim") : hidden % heads == 0 ? hidden / heads : 0;
    if (head == 0 || head % kSide != 0 || head > kWidestHead) {
        config.refuse(stated    ? "head_dim"
                      : classic ? "n_head"
                                : "num_attention_heads",
                      fmt::format("the size of a head must be a multiple of {} up to {}", kSide, kWidestHead));
    }
    window = family.has_window ? config.size_or("sliding_window", 0) : 0;
    if (family.experts != nullptr) {
        experts = config.size(family.experts, kMostExperts);
        chosen = config.size("num_experts_per_tok", experts);
        shared_inner = config.text("shared_expert_intermediate_size", "0") == "0"
                           ? 0
                           : config.size("shared_expert_intermediate_size");
    }
    inner = classic                                                           ? config.size_or("n_inner", 4 * hidden)
            : experts != 0 && config.find("moe_intermediate_size") != nullptr ? config.size("moe_intermediate_size")
                                                                              : config.size("intermediate_size");

    const char* key = classic                                       ? "activation_function"
                      : config.find("hidden_activation") != nullptr ? "hidden_activation"
                                                                    : "hidden_act";
    const std::string activation = config.text(key, classic || std::string(family.type) == "gemma" ? "gelu" : "silu");
    gelu = activation == "gelu" || activation == "gelu_new" || activation == "gelu_pytorch_tanh";
    if (!gelu && activation != "silu" && activation != "swish") {
        config.refuse(key, "only silu, gelu, gelu_new and gelu_pytorch_tanh are modelled");
    }
    for (const auto& [name, plain] : {std::pair{"use_sliding_window", "false"},
                                      {"mlp_only_layers", "[]"},
                                      {"decoder_sparse_step", "1"},
                                      {"add_cross_attention", "false"}}) {
        if (config.text(name, plain) != plain) {
            config.refuse(name, fmt::format("only {} is modelled", plain));
        }
    }
    if (config.real("partial_rotary_factor", 1) != 1) {
        config.refuse("partial_rotary_factor", "only 1 is modelled");
    }
}

std::string shape_of(const Tensor& tensor) { return fmt::format("{}x{}", tensor.rows, tensor.columns); }

// One pass over the model. With int8, weights and the inputs of their products are int8, and all else is half.
class Pass {
public:
    Pass(const Model& model, Type type, bool prefill, std::uint32_t batch, std::uint32_t tokens)
        : m_(model),
          narrow_(type),
          wide_(type == Type::Int8 ? Type::Half : type),
          prefill_(prefill),
          batch_(batch),
          tokens_(tokens),
          rows_(std::uint64_t{batch} * (prefill ? tokens : 1)) {
        if (rows_ * (m_.chosen + 1) > kMostRows) {
            throw UsageError(fmt::format("batch={} and tokens={} make more than {} rows; lower one of them", batch,
                                         tokens, kMostRows));
        }
        workload_.title = fmt::format("{} in {}, {} of batch {} with {} tokens", m_.family.type, name_of(type),
                                      prefill ? "prefill" : "decode", batch, tokens);
        workload_.unit = "tokens";
        workload_.units = rows_;
    }

    Workload layers() && {
        const Tensor update{"update", wide_, rows_, m_.hidden};
        // A prime stride stands for a text's scattered tokens.
        gather("embedding", {"embeddings", wide_, m_.vocabulary, m_.hidden}, update, 1,
               [size = m_.vocabulary](std::uint64_t row, std::uint32_t) { return (row + 1) * 7919 % size; });
        count_ = m_.blocks;
        attention(norm("attention_norm", rows_), update);
        const Tensor normed = norm("mlp_norm", rows_);
        m_.experts == 0 ? mlp("", normed, update, m_.inner) : experts(normed, update);
        count_ = 1;
        // Only each sequence's last token needs logits.
        gemm("lm_head", norm("final_norm", batch_), {"logits", wide_, batch_, m_.vocabulary});
        return std::move(workload_);
    }

private:
    template <typename Work>
    void add(const std::string& name, const char* kind, const std::string& shape, Work work,
             std::uint64_t operations = 0) {
        workload_.layers.push_back({name, kind, shape, count_, operations, std::move(work)});
    }

    void gather(const std::string& name, const Tensor& in, const Tensor& out, std::uint32_t terms,
                decltype(Gather::source) source = {}) {
        add(name, terms == 0 ? "cast" : "gather", shape_of(out), Gather{in, out, terms, std::move(source)});
    }

    void gemm(const std::string& name, const Tensor& in, const Tensor& out, std::uint32_t groups = 1,
              std::uint32_t stored = 1) {
        workload_.layers.push_back(gemm_layer(name, count_, in, out, groups));
        workload_.resident_bytes += count_ * stored * in.columns * out.columns * size_of(narrow_);
    }

    Tensor norm(const char* name, std::uint64_t rows) {
        Tensor out{"normed", narrow_, rows, m_.hidden};
        add(name, "norm", shape_of(out),
            Norm{
                {"update", wide_, rows, m_.hidden}, {"residual", wide_, rows, m_.hidden}, out, m_.classic, m_.epsilon});
        return out;
    }

    void attention(const Tensor& in, const Tensor& out) {
        const std::uint32_t keys = !prefill_ && m_.window != 0 ? std::min(tokens_, m_.window) : tokens_;
        const std::uint32_t window = keys > m_.window ? m_.window : 0;
        const std::uint64_t width = std::uint64_t{m_.heads} * m_.head;
        const std::uint64_t cached = std::uint64_t{batch_} * m_.kv_heads * round_up(keys, kLanes);
        const Tensor projected{"projected", wide_, rows_, width + 2ULL * m_.kv_heads * m_.head};
        const Tensor queries{"queries", wide_, rows_, width};
        const Tensor key_cache{"keys", wide_, cached, m_.head};
        const Tensor value_cache{"values", wide_, cached, m_.head};
        Tensor mixed{"attended", wide_, rows_, width};
        workload_.resident_bytes += count_ * 2 * key_cache.size() * size_of(wide_);

        gemm("qkv_proj", in, projected);
        add(m_.classic ? "kv_append" : "rotary", "rotary", shape_of(projected),
            Rotary{projected, queries, key_cache, value_cache, batch_, m_.heads, m_.kv_heads, keys, prefill_,
                   !m_.classic, m_.family.normalises_heads, m_.epsilon});
        const std::uint64_t reach = window != 0 ? window : keys;
        const std::uint64_t pairs = prefill_ ? reach * (reach + 1) / 2 + (keys - reach) * reach : keys;
        add("attention", "attention",
            fmt::format("{} of {}x{}x{}", std::uint64_t{batch_} * m_.heads, prefill_ ? tokens_ : 1, keys, m_.head),
            Attention{queries, key_cache, value_cache, mixed, batch_, m_.heads, m_.kv_heads, keys, window, prefill_},
            4 * pairs * batch_ * width);
        if (narrow_ != wide_) {
            const Tensor quantised{"quantised", narrow_, rows_, width};
            gather("quantise", mixed, quantised, 0);
            mixed = quantised;
        }
        gemm("o_proj", mixed, out);
    }

    void mlp(const std::string& prefix, const Tensor& in, const Tensor& out, std::uint64_t inner,
             std::uint32_t groups = 1, std::uint32_t stored = 1) {
        const Tensor gate{"gate", wide_, in.rows, inner};
        const Tensor up{"up", wide_, in.rows, inner};
        const Tensor activated{"activated", narrow_, in.rows, inner};
        if (m_.classic) {
            gemm(prefix + "up_proj", in, up, groups, stored);
        } else {
            gemm(prefix + "gate_and_up_proj", in, up, groups, 2 * stored);
            workload_.layers.back().count *= 2;
            std::get<Product>(workload_.layers.back().work).twin = gate;
        }
        add(prefix + "activation", "activation", shape_of(activated),
            Activation{m_.classic ? up : gate, up, activated, m_.gelu, !m_.classic});
        gemm(prefix + "down_proj", activated, out, groups, stored);
    }

    // The tokens' choices are dealt to the experts in turn, so that no time depends on data.
    void experts(const Tensor& in, const Tensor& out) {
        const std::uint64_t chosen = m_.chosen;
        const std::uint64_t choices = rows_ * chosen;
        const auto busy = static_cast<std::uint32_t>(std::min<std::uint64_t>(m_.experts, choices));
        const std::uint64_t each = ceil_div(choices, busy);
        const Tensor sent{"sent", narrow_, busy * each, m_.hidden};
        Tensor returned{"returned", wide_, sent.rows, m_.hidden};
        gemm("router", in, {"routes", wide_, rows_, m_.experts});
        gather("dispatch", in, sent, 1, [=](std::uint64_t row, std::uint32_t) {
            return std::min(row % each * busy + row / each, choices - 1) / chosen;
        });
        mlp("expert_", sent, returned, m_.inner, busy, m_.experts);
        if (m_.shared_inner != 0) {
            mlp("shared_", in, {"returned", wide_, rows_, m_.hidden, sent.rows}, m_.shared_inner);
            returned.rows += rows_;
        }
        gather("combine", returned, out, m_.chosen + (m_.shared_inner != 0 ? 1 : 0),
               [=](std::uint64_t row, std::uint32_t term) {
                   const std::uint64_t choice = row * chosen + term;
                   return term == chosen ? busy * each + row : choice % busy * each + choice / busy;
               });
    }

    const Model& m_;
    const Type narrow_, wide_;
    const bool prefill_;
    const std::uint32_t batch_, tokens_;
    const std::uint64_t rows_;
    std::uint64_t count_ = 1;
    Workload workload_;
};

}  // namespace

Workload read_decoder(const std::string& file, const std::string& text, const std::vector<std::string>& words) {
    // Python writes a number that JSON lacks.
    const Config config(file, boost::replace_all_copy(text, "Infinity", "1e308"));
    const Model model(config);
    const Arguments arguments(words, {"phase", "batch", "tokens", "dtype"});
    if (config.find("quantization_config") != nullptr && !arguments.has("dtype")) {
        config.refuse("quantization_config", "its format is not modelled, so choose one, as in -- dtype=int8");
    }
    const bool bfloat16 = config.text("dtype", config.text("torch_dtype")) == "bfloat16";
    return Pass(model, arguments.type(bfloat16 ? Type::Bfloat16 : Type::Half),
                arguments.choice("phase", {"prefill", "decode"}) == "prefill", arguments.number("batch", 1),
                arguments.number("tokens", 2048))
        .layers();
}

}  // namespace ascsim::workloads
