// The `output` statement. A file is written beside its place and then renamed, so a failure leaves the old one whole.
#include "io.h"

#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

static void write_text(FILE *stream, const MgTensor *tensor, char delimiter) {
  size_t count = mg_element_count(tensor->rank, tensor->sizes), columns = tensor->rank == 2 ? tensor->sizes[1] : 1;
  for (size_t i = 0; i < count && !ferror_unlocked(stream); i++) {
    double value = tensor->data[tensor->offset + i];
    char digits[MG_DIGITS_SIZE];
    if (isfinite(value)) mg_exact_digits(digits, value);
    fputs_unlocked(isfinite(value) ? digits : isnan(value) ? "nan" : value > 0 ? "inf" : "-inf", stream);
    putc_unlocked((i + 1) % columns ? delimiter : '\n', stream);
  }
}

static bool write_tensor(FILE *stream, const char *path, const MgTensor *tensor) {
  if (mg_has_ending(path, ".npy")) mg_write_npy(stream, tensor);
  else write_text(stream, tensor, mg_has_ending(path, ".tsv") ? '\t' : ',');
  return !ferror(stream) && fflush(stream) == 0;
}

static bool write_and_close(FILE *stream, const char *path, const MgTensor *tensor) {
  return stream && write_tensor(stream, path, tensor) && fclose(stream) == 0;
}

static bool replace_file(const char *path, const struct stat *old, const MgTensor *tensor) {
  if (old && access(path, W_OK) != 0) return false;
  char *resolved = realpath(path, NULL); // a link stays a link
  const char *target = resolved ? resolved : path, *slash = strrchr(target, '/');
  int folder_length = slash ? (int)(slash + 1 - target) : 0;
  char draft[folder_length + sizeof ".mg-XXXXXX"];
  sprintf(draft, "%.*s.mg-XXXXXX", folder_length, target);
  mode_t mask = umask(0);
  umask(mask);
  int descriptor = mkostemp(draft, O_CLOEXEC);
  if (descriptor >= 0) fchmod(descriptor, old ? old->st_mode & 0777 : 0666 & ~mask);
  bool is_done = descriptor >= 0 && write_and_close(fdopen(descriptor, "w"), path, tensor) && rename(draft, target) == 0;
  int cause = errno;
  if (!is_done && descriptor >= 0) unlink(draft);
  free(resolved);
  errno = cause;
  return is_done;
}

static bool is_standard_output(const struct stat *file) {
  struct stat standard;
  return fstat(STDOUT_FILENO, &standard) == 0 && standard.st_dev == file->st_dev && standard.st_ino == file->st_ino;
}

static bool write_to(const char *path, const MgTensor *tensor) {
  struct stat old;
  bool exists = stat(path, &old) == 0;
  if (strcmp(path, "-") == 0 || (exists && is_standard_output(&old))) {
    write_tensor(stdout, path, tensor);
    mg_check_standard_output();
    return true;
  }
  if (exists && !S_ISREG(old.st_mode)) return write_and_close(fopen(path, "we"), path, tensor); // a device or a pipe
  signal(SIGXFSZ, SIG_IGN); // a limit on file sizes is then an error like any other
  return replace_file(path, exists ? &old : NULL, tensor);
}

void mg_write_output(const char *name, int64_t rank, const MgMemRef *memref) {
  const char *path = mg_argument(name)->value;
  if (!path) {
    mg_print_text(name);
    mg_print_tensor(rank, memref);
    mg_print_end();
    return;
  }
  if (rank > 2 && !mg_has_ending(path, ".npy"))
    mg_exit_with(MG_EXIT_FAILURE, "cannot write output '%s' to %s: rank %" PRId64 " needs a .npy file", name, path, rank);
  MgTensor tensor = mg_tensor_of(rank, memref);
  if (!write_to(path, &tensor))
    mg_exit_with(MG_EXIT_FAILURE, "cannot write output '%s' to %s: %s", name, path, strerror(errno));
}
