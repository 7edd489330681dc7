// What `sizeof` and `alignof` give. A device may lay out a view or a closure differently, but the answer is the host's.
#pragma once

#include <sheen/generator/front/templates/instances.hpp>

namespace sheen::generator {

struct host_layout {
  int size, alignment;  ///< The size is 0 if it is not known.
};

constexpr host_layout layout_on_host(reader& r, type_id id);

/// The host lays out explicit captures in their order. Which variables it captures implicitly depends on their uses.
constexpr host_layout closure_layout(reader& r, const class_facts& closure) {
  if (closure.has_implicit_captures) return {};
  host_layout whole{0, 1};
  const auto pad_to = [&](int alignment) { whole.size = (whole.size + alignment - 1) / alignment * alignment; };
  for (int i = 0; i < closure.parts.count; ++i) {
    const host_layout next = layout_on_host(r, r.known.parts[closure.parts.first + i].type);
    if (!next.size) return {};
    pad_to(next.alignment);
    whole.size += next.size;
    if (next.alignment > whole.alignment) whole.alignment = next.alignment;
  }
  pad_to(whole.alignment);
  return {whole.size ? whole.size : 1, whole.alignment};
}

/// Whether a class is an instance for a closure whose size is not known, or is a member of such an instance.
constexpr bool depends_on_closure_size(reader& r, type_id id) {
  for (entity_id at{r.types[id].entity}; r.host.entities[at].kind == entity_kind::type;
       at = r.host.entities[at].parent) {
    list<type_id> arguments;
    if (r.host.entities[at].pattern) r.host.template_arguments_of(at, arguments);
    for (const type_id argument : arguments) {
      const type_id held = r.types.referred(argument);
      if (holds_closure(r, held) && !(is_record(r, held) && layout_on_host(r, held).size)) return true;
    }
  }
  return false;
}

constexpr host_layout layout_on_host(reader& r, type_id id) {
  const type& facts = r.types[id];
  if (facts.kind == type_kind::array) {
    const host_layout element = layout_on_host(r, facts.target);
    return {facts.length * element.size, element.alignment};
  }
  if (facts.kind != type_kind::record) return {facts.size, facts.alignment};
  const class_facts& about = facts_of(r, id);
  if (!facts.entity) return closure_layout(r, about);
  return {depends_on_closure_size(r, id) ? 0 : about.traits.size, about.traits.alignment};
}

}  // namespace sheen::generator
