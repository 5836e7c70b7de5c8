#include "kernel.h"

#include "../runtime/objects/handle.h"
#include "../runtime/system/argument.h"
#include "../runtime/system/error.h"
#include "../runtime/system/fields.h"
#include "../runtime/system/scope.h"
#include "dry_run.h"

#include <stdio.h>
#include <string.h>

// Up to this weight, a GPU's kernel is held up by its loads.
enum { LIGHT_WEIGHT = 40 };

// A prime.
enum { BUCKETS = 1021 };

enum { MAX_SPEC_BYTES = 512 };

// What declared_parameters() in R calls each kind of parameter.
static const char *const takes_names[] = {
    [TAKES_BUFFER] = "buffer", [TAKES_MATRIX] = "matrix",   [TAKES_POSITION] = "position",
    [TAKES_LONG] = "long",     [TAKES_ELEMENT] = "element", NULL};

// The members of an entry of the cache. Its kernel is R_MissingArg until that is built. Its steps
// keep alive the strings whose addresses are in its key.
enum { ENTRY_KEY, ENTRY_KERNEL, ENTRY_PARAMETERS, ENTRY_STEPS, ENTRY_MEMBERS };

// The bytes that tell one variant from all others of its context, padded to whole words.
typedef struct {
  size_t bytes;
  uint64_t words[(MAX_WEIGHT * sizeof(step_t) + MAX_SPEC_BYTES) / sizeof(uint64_t)];
} kernel_key_t;

void variant_start(variant_t *variant, SEXP context_, kernel_spec_t spec, element_t type) {
  const context_t *context = array_context(context_);
  variant->context = context_;
  variant->spec = spec;
  variant->config = launch_config_of(context);
  variant->type = type;
  variant->wide_totals = context->fast_fp64 || element_needs_fp64(type);
  plan_clear(&variant->plan, (space_t){0});
}

void variant_fit_plan(variant_t *variant, element_t type) {
  const plan_t *plan = &variant->plan;
  variant->type = type;
  variant->wide_totals |= plan->tally.has_doubles;
  // Several lanes keep more loads in flight, which does nothing for a heavy kernel.
  if (!variant->config.cpu && plan->tally.cost.weight > LIGHT_WEIGHT) {
    variant->config.lanes = plan->tally.has_pairs ? 2 : 1;
  }
  variant->config.adjacent |= plan->tally.has_pairs;
}

// Counts a kernel's options.
static size_t count_options(const kernel_spec_t *spec) {
  size_t count = 0;
  while (count < MAX_OPTIONS && spec->options[count].name) {
    count++;
  }
  return count;
}

SEXP variant_describe(const variant_t *variant) {
  const plan_t *plan = &variant->plan;
  SEXP list =
      PROTECT(FIELDS("context", "file", "name", "is_optional", "options", "type", "wide", "cpu",
                     "lanes", "adjacent", "group_items", "wide_totals", "steps", "results"));
  set_field(list, "context", variant->context);
  set_field(list, "file", Rf_mkString(variant->spec.file));
  set_field(list, "name", Rf_mkString(variant->spec.name));
  set_field(list, "is_optional", Rf_ScalarLogical(variant->spec.is_optional));
  set_field(list, "type", element_types[variant->type].name);
  set_field(list, "wide", Rf_ScalarLogical(plan_is_wide(plan)));
  set_field(list, "cpu", Rf_ScalarLogical(variant->config.cpu));
  set_field(list, "lanes", Rf_ScalarInteger((int)variant->config.lanes));
  set_field(list, "adjacent", Rf_ScalarLogical(variant->config.adjacent));
  set_field(list, "group_items", Rf_ScalarInteger((int)variant->config.group_items));
  set_field(list, "wide_totals", Rf_ScalarLogical(variant->wide_totals));
  set_field(list, "steps", plan_describe(plan));
  const R_xlen_t n_results = (plan->results[0] > 0) + (plan->results[1] > 0);
  SEXP results = set_field(list, "results", Rf_allocVector(INTSXP, n_results));
  for (R_xlen_t i = 0; i < n_results; i++) {
    INTEGER(results)[i] = plan->results[i];
  }
  const R_xlen_t n_options = (R_xlen_t)count_options(&variant->spec);
  SEXP options = set_field(list, "options", Rf_allocVector(INTSXP, n_options));
  SEXP names = PROTECT(Rf_allocVector(STRSXP, n_options));
  for (R_xlen_t i = 0; i < n_options; i++) {
    INTEGER(options)[i] = variant->spec.options[i].value;
    SET_STRING_ELT(names, i, Rf_mkChar(variant->spec.options[i].name));
  }
  Rf_setAttrib(options, R_NamesSymbol, names);
  UNPROTECT(2);
  return list;
}

// Adds bytes to a key.
static void append(kernel_key_t *key, const void *bytes, size_t count) {
  if (count > sizeof key->words - key->bytes) {
    fail("argument", "The names of a kernel and its options are too long.");
  }
  memcpy((char *)key->words + key->bytes, bytes, count);
  key->bytes += count;
}

// Writes a variant's key.
static void write_key(const variant_t *variant, kernel_key_t *key) {
  const plan_t *plan = &variant->plan;
  const kernel_spec_t *spec = &variant->spec;
  const uint16_t settings[] = {plan_is_wide(plan),
                               variant->config.cpu,
                               (uint16_t)variant->config.lanes,
                               variant->config.adjacent,
                               (uint16_t)variant->config.group_items,
                               variant->type,
                               variant->wide_totals,
                               plan->results[0],
                               plan->results[1],
                               (uint16_t)plan->tally.n_steps};
  const uint64_t padding = 0;
  key->bytes = 0;
  append(key, settings, sizeof settings);
  append(key, plan->steps + 1, plan->tally.n_steps * sizeof(step_t));
  append(key, spec->file, strlen(spec->file) + 1);
  append(key, spec->name, strlen(spec->name) + 1);
  for (size_t i = count_options(spec); i-- > 0;) {
    append(key, spec->options[i].name, strlen(spec->options[i].name) + 1);
    append(key, &spec->options[i].value, sizeof(int));
  }
  append(key, &padding, sizeof padding - key->bytes % sizeof padding);
}

// Gives the bucket of a key.
static R_xlen_t bucket_of(const kernel_key_t *key) {
  uint64_t hash = 0;
  for (size_t i = 0; i < key->bytes / sizeof(uint64_t); i++) {
    hash = (hash ^ key->words[i]) * 0x9E3779B97F4A7C15U;
    hash ^= hash >> 29;
  }
  return (R_xlen_t)(hash % BUCKETS);
}

// Makes a context's cache, which is a hash table. Each bucket is a pairlist of entries.
static SEXP cache_new(const context_t *context) {
  (void)context;
  return Rf_allocVector(VECSXP, BUCKETS);
}

// Gives that cache.
static SEXP cache_of(SEXP context) {
  return context_cached(context, "array_kernels", cache_new);
}

// Finds the entry of a key, or gives R_NilValue.
static SEXP find_entry(SEXP context, const kernel_key_t *key) {
  SEXP rest = VECTOR_ELT(cache_of(context), bucket_of(key));
  for (; rest != R_NilValue; rest = CDR(rest)) {
    SEXP own = VECTOR_ELT(CAR(rest), ENTRY_KEY);
    if ((size_t)XLENGTH(own) == key->bytes && memcmp(RAW(own), key->words, key->bytes) == 0) {
      return CAR(rest);
    }
  }
  return R_NilValue;
}

// Has R code read a kernel's signature, and gives its parameters as a raw vector of declared_t.
static SEXP read_parameters(SEXP description) {
  SEXP given = PROTECT(call_package("declared_parameters", description));
  const size_t count = (size_t)XLENGTH(given);
  if (count > MAX_PARAMETERS) {
    fail("argument", "Kernel `%s` has too many parameters.", field_text(description, "name"));
  }
  SEXP raw = PROTECT(Rf_allocVector(RAWSXP, (R_xlen_t)(count * sizeof(declared_t))));
  for (size_t i = 0; i < count; i++) {
    SEXP one = VECTOR_ELT(given, (R_xlen_t)i);
    declared_t *declared = (declared_t *)RAW(raw) + i;
    (void)snprintf(declared->name, sizeof declared->name, "%s", field_text(one, "name"));
    declared->takes = (takes_t)as_choice(field(one, "takes"), "A parameter", takes_names);
    declared->is_written = field_flag(one, "is_written");
  }
  UNPROTECT(2);
  return raw;
}

// Makes a variant's entry, which has no kernel yet. It goes into the cache, unless this is a dry
// run that only explains.
static SEXP new_entry(const variant_t *variant, const kernel_key_t *key) {
  SEXP description = PROTECT(variant_describe(variant));
  SEXP entry = scope_protect(Rf_allocVector(VECSXP, ENTRY_MEMBERS));
  SET_VECTOR_ELT(entry, ENTRY_STEPS, field(description, "steps"));
  SET_VECTOR_ELT(entry, ENTRY_PARAMETERS, read_parameters(description));
  SET_VECTOR_ELT(entry, ENTRY_KERNEL, R_MissingArg);
  memcpy(RAW(SET_VECTOR_ELT(entry, ENTRY_KEY, Rf_allocVector(RAWSXP, (R_xlen_t)key->bytes))),
         key->words, key->bytes);
  if (!is_dry_run || is_looking_ahead) {
    SEXP cache = PROTECT(cache_of(variant->context));
    SET_VECTOR_ELT(cache, bucket_of(key), Rf_cons(entry, VECTOR_ELT(cache, bucket_of(key))));
    UNPROTECT(1);
  }
  if (is_looking_ahead) {
    call_package("start_variant", description);
  }
  UNPROTECT(1);
  return entry;
}

bool variant_is_new(const variant_t *variant) {
  kernel_key_t key;
  write_key(variant, &key);
  return find_entry(variant->context, &key) == R_NilValue;
}

built_t variant_build(const variant_t *variant) {
  kernel_key_t key;
  write_key(variant, &key);
  SEXP entry = find_entry(variant->context, &key);
  entry = entry != R_NilValue ? entry : new_entry(variant, &key);
  if (VECTOR_ELT(entry, ENTRY_KERNEL) == R_MissingArg && !is_dry_run) {
    SET_VECTOR_ELT(entry, ENTRY_KERNEL,
                   call_package("build_variant", PROTECT(variant_describe(variant))));
    UNPROTECT(1);
  }
  SEXP kernel = is_dry_run ? R_NilValue : VECTOR_ELT(entry, ENTRY_KERNEL);
  SEXP parameters = VECTOR_ELT(entry, ENTRY_PARAMETERS);
  return (built_t){
      kernel == R_NilValue ? NULL : handle_get(kernel, KIND_KERNEL, "The array's kernel"),
      (const declared_t *)RAW(parameters), (size_t)XLENGTH(parameters) / sizeof(declared_t)};
}
