#include "kernels/ascendc/runtime/te_operand.h"

#include <cinttypes>
#include <utility>

#include "kernels/ascendc/runtime/local_arrays.h"
#include "models/isa/families/load.h"

namespace ascsim::api::te {
namespace {

using isa::Rule;

// Scales are addressed through their matrix.
isa::Operand locate(const Matrix& matrix, Space space) {
    const bool scales = space == Space::L0AScale || space == Space::L0BScale;
    const auto address = reinterpret_cast<std::uintptr_t>(matrix.data) * (scales ? isa::kBytesPerScale : 1);
    isa::Operand place = port::operand_at(reinterpret_cast<const void*>(address), matrix.type);
    if (place.space == Space::None && space != Space::GM && place.address >> 32U == 0) {
        place.space = !scales ? space : space == Space::L0AScale ? Space::L0A : Space::L0B;
    }
    if (!scales && space != Space::GM) {
        bound_by_array(place);
    }
    place.flags |= matrix.bypasses_l2 ? isa::Operand::kBypassL2 : 0;
    return place;
}

}  // namespace

const char* name_of(Form form) {
    static constexpr const char* kNames[] = {"ND",       "DN",       "NZ",       "ZN",   "ZZ",   "NN",      "ScaleAND",
                                             "ScaleBDN", "ScaleADN", "ScaleBND", "NCHW", "NHWC", "NC1HWC0", "unknown"};
    return kNames[index_of(form)];
}

Operand::Operand(const Matrix& matrix, Space wanted, const char* call, const char* role)
    : Matrix(matrix), place(locate(matrix, wanted)), call(call), role(role) {
    const Space home = wanted == Space::L0AScale ? Space::L0A : wanted == Space::L0BScale ? Space::L0B : wanted;
    // The instruction itself reports a host pointer that stands for GM.
    if (place.space != home && (place.present() || wanted != Space::GM)) {
        port::fail(Rule::Parameter, "check the order of the tensors, and the memory of each pointer",
                   "%s needs its %s in %s, but it lies in %s", call, role, ascsim::name_of(wanted),
                   place.present() ? ascsim::name_of(place.space) : "no memory of the core");
    }
    space = wanted;
    if (type == DataType::None) {
        port::fail(Rule::Unsupported, "cast the pointer to an element type of the same size",
                   "%s does not know the element type of its %s", call, role);
    }
    for (const std::int64_t size : {count, rows.inner, rows.outer, columns.inner, columns.outer}) {
        if (size < 0 || size > INT32_MAX) {
            port::fail(Rule::Parameter, "check the sizes of its layout; one may have wrapped below 0",
                       "%s has a %s with a size of %" PRId64, call, role, size);
        }
    }
    for (const std::int64_t step :
         {stride, rows.inner_stride, rows.outer_stride, columns.inner_stride, columns.outer_stride}) {
        if (step < 0 || step >> 48U != 0) {
            port::fail(Rule::Parameter, "check the strides of its layout; none may be negative",
                       "%s has a %s with a stride of %" PRId64, call, role, step);
        }
    }
    declared = form = form == Form::Unknown ? form_of(rows, columns) : form;
    const Side& fastest = form == Form::ND ? columns : rows;
    if (form == Form::Unknown ||
        (form <= Form::DN && (rows.inner * columns.inner != 1 || (fastest.outer > 1 && fastest.outer_stride != 1)))) {
        port::fail(Rule::Unsupported, "make it with MakeFrameLayout, or give its rows or its columns a stride of 1",
                   "%s has a %s whose strides are those of no layout that the hardware takes", call, role);
    }
}

std::int64_t Operand::bytes(std::int64_t elements) const {
    if (elements * bits() % 8 != 0) {
        port::fail(Rule::Parameter, "make its sizes and strides even",
                   "%s has a %s of %s with an odd %" PRId64 " elements", call, role, ascsim::name_of(type), elements);
    }
    return elements * bits() / 8;
}

std::int64_t Operand::units(std::int64_t elements, std::int64_t unit) const {
    if (bytes(elements) % unit != 0) {
        port::fail(Rule::Alignment, "pad the layout, and copy into or out of a Slice of it",
                   "%s has a %s in %s with a stride of %" PRId64 " bytes, which is no multiple of %" PRId64, call, role,
                   ascsim::name_of(space), bytes(elements), unit);
    }
    return bytes(elements) / unit;
}

isa::Operand Operand::at(std::int64_t element) const {
    isa::Operand part = place;
    part.address += bytes(element) * (space == Space::L0AScale || space == Space::L0BScale ? isa::kBytesPerScale : 1);
    return part;
}

Operand Operand::transposed() const {
    Operand result = *this;
    std::swap(result.rows, result.columns);
    result.form = te::transposed(form);
    return result;
}

void Operand::require_fractals(std::int64_t c0) const {
    if (columns.inner != c0) {
        port::fail(Rule::Parameter,
                   "give MakeFrameLayout the element type; C0 is 2 for scales, and 16 in L0C and for results of 16 or "
                   "32 bits",
                   "%s needs its %s of %s with C0 = %" PRId64 ", but the layout has %" PRId64, call, role,
                   ascsim::name_of(type), c0, columns.inner);
    }
    const Side& adjoining = form == Form::NZ ? rows : columns;
    if (rows.inner != kFractalRows || rows.inner_stride != c0 || columns.inner_stride != 1 ||
        (adjoining.outer > 1 && adjoining.outer_stride != kFractalRows * c0)) {
        port::fail(Rule::Unsupported, "make it with MakeFrameLayout, or take a Slice of such a tensor",
                   "%s has a %s whose sizes and strides are not those of %s", call, role, name_of(declared));
    }
}

void Operand::require_type(DataType wanted) const {
    if (type != wanted) {
        port::fail(Rule::Unsupported, "change the type of the tensor's pointer",
                   "%s needs a %s of %s, but has one of %s", call, role, ascsim::name_of(wanted),
                   ascsim::name_of(type));
    }
}

Ends::Ends(const Route& route, const Matrix& result, const Matrix& source)
    : to((port::require("Te::Copy"), result), route.to, route.name, "destination"),
      from(source, route.from, route.name, "source") {
    if (!converts(route.from, route.to, from.form, to.form)) {
        port::fail(Rule::Unsupported, "choose a pair of patterns that docs/tensor-api.md lists for this route",
                   "%s cannot turn the layout %s into %s", route.name, name_of(from.form), name_of(to.form));
    }
    if (route.from != Space::L0C && route.to != Space::BT) {
        to.require_type(from.type);
    }
    for (const Operand* map : {&to, &from}) {
        if (map->form >= Form::NCHW && map->count != 1 && to.form != from.form) {
            port::fail(Rule::Unsupported, "copy each picture by itself",
                       "%s has a %s with N = %" PRId64 ", but takes 1", route.name, map->role, map->count);
        }
    }
}

void refuse_field(const char* call, const char* name, std::int64_t value, std::int64_t most) {
    port::fail(Rule::Parameter, "check the layouts, or copy in smaller slices",
               "%s's layouts give %s = %" PRId64 ", but the instruction holds 0 to %" PRId64, call, name, value, most);
}

}  // namespace ascsim::api::te
