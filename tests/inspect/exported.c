/* Describes four exported kernels as samples.cpp does from their signatures. It is valid C89 and C++98. */
#include <stdio.h>

#include "again.h"
#include "samples.h"

static void describe(const sheen_export_kernel* kernel, const sheen_export_details* details) {
  uint32_t i;
  printf("%s %u %u %u %u %u %u %u\n", kernel->name, kernel->convention, kernel->block_size, kernel->group_size,
         kernel->elements_per_invocation, kernel->exact_floats, kernel->report_offset, kernel->report_size);
  printf("shapes %u %u %u\n", details->shapes.long_stretch, details->shapes.has_strips, details->shapes.has_rows);
  for (i = 0; i < kernel->parameter_count; ++i) {
    const sheen_export_parameter* each = &kernel->parameters[i];
    printf("'%s' %u %u %u %u\n", each->name, each->kind, each->offset, each->size, each->rank);
  }
  for (i = 0; i < kernel->word_count; ++i) printf("%08x\n", kernel->words[i]);
  printf("tables at %u\n", details->tables.offset);
  for (i = 0; i < details->tables.word_count; ++i) printf("table %u\n", details->tables.words[i]);
}

int main(void) {
  unsigned char block[samples_scale_block_size];
  describe(&samples_climb_kernel, &samples_climb_details);
  describe(&samples_look_up_kernel, &samples_look_up_details);
  describe(&samples_scale_kernel, &samples_scale_details);
  describe(&again_grxc3xb6xc3x9fe_kernel, again_details[0]);
  return !(sizeof block == samples_scale_kernel.block_size &&
           samples_scale_offset_of_factor == samples_scale_parameters[2].offset &&
           samples_scale_kernel.features == 0 && again_grxc3xb6xc3x9fe_kernel.features == sheen_export_float64 &&
           samples_greedy_kernel.is_workgroup_kernel && samples_greedy_kernel.shared_size == 4 << 20 &&
           again_kernel_count == 1 && again_kernels[0] == &again_grxc3xb6xc3x9fe_kernel);
}
