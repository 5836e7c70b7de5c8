#include "element.h"

#include "../runtime/system/argument.h"
#include "../runtime/system/error.h"
#include "../runtime/system/fields.h"

#include <string.h>

element_type_t element_types[MAX_ELEMENT_TYPES];
static element_t n_types;

void elements_load(SEXP table) {
  R_PreserveObject(table);
  n_types = (element_t)XLENGTH(table);
  for (element_t i = 0; i < n_types; i++) {
    element_types[i].name = field(VECTOR_ELT(table, i), "name");
    MARK_NOT_MUTABLE(element_types[i].name);
  }
  for (element_t i = 0; i < n_types; i++) {
    SEXP row = VECTOR_ELT(table, i);
    element_type_t *type = &element_types[i];
    type->r_type = Rf_str2type(field_text(row, "r_type"));
    type->storage = (storage_t)as_choice(field(row, "r_type"), "An R type", storage_names);
    type_parse(field_text(row, "c_type"), &type->device);
    type->is_real = field_number(row, "bits") > 0;
    type->real = element_named(field_text(row, "real"));
    type->part = element_named(field_text(row, "part"));
    type->single = element_named(field_text(row, "single"));
  }
}

void check_not_complex(element_t type) {
  if (element_is_complex(type)) {
    call_package("fail_complex", R_NilValue);
  }
}

element_t element_named(const char *name) {
  for (element_t i = n_types; i-- > 0;) {
    if (strcmp(CHAR(STRING_ELT(element_types[i].name, 0)), name) == 0) {
      return i;
    }
  }
  return NO_ELEMENT;
}

element_t element_of_vector(SEXP x) {
  for (element_t i = n_types; i-- > 0;) {
    if (element_types[i].r_type == (SEXPTYPE)TYPEOF(x)) {
      return i;
    }
  }
  return NO_ELEMENT;
}

element_t element_of_scalar(scalar_t scalar) {
  for (element_t i = n_types; i-- > 0;) {
    if (type_equal(element_types[i].device, (type_t){scalar, 1})) {
      return i;
    }
  }
  return NO_ELEMENT;
}
