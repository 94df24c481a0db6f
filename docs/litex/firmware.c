/* Verifies a SQIsign signature, hashes a long message, and reports the cycles of both. */
#include "api.h"
#include "example.h" /* pk and sm */

#define CORE ((volatile uint32_t *)0x80000000)
#define CONSOLE (*(volatile uint32_t *)0x80001000)
#define LONG_BYTES 4096

/* All that the driver needs of the platform. */
uint32_t isosim_read(uint32_t offset) { return CORE[offset / 4]; }
void isosim_write(uint32_t offset, uint32_t word) { CORE[offset / 4] = word; }

static void report(const char *name, uint32_t number) {
  uint32_t power = 1;
  while (*name) CONSOLE = *name++;
  CONSOLE = ' ';
  while (number / power >= 10) power *= 10;
  for (; power; power /= 10) CONSOLE = '0' + number / power % 10;
  CONSOLE = '\n';
}

/* All cycles so far in which the core did not compute. */
static uint32_t host_cycles(void) { return CONSOLE - isosim_cycles(); }

static void verify(void) {
  unsigned char m[sizeof sm];
  size_t mlen;
  const uint32_t before = host_cycles();
  const int status = crypto_sign_open(m, &mlen, sm, sizeof sm, pk);
  report("host_cycles", host_cycles() - before);
  report("valid", status == 0 && mlen == sizeof sm - CRYPTO_BYTES);
  report("core_cycles", isosim_cycles());
}

/* As crypto_sign_verify_update does with a piece. It may begin in the middle of a word. */
static void hash(const char *name, size_t offset) {
  static _Alignas(4) uint8_t message[1 + LONG_BYTES];
  isosim_sponge sponge;
  uint32_t before, digest;
  for (unsigned byte = 0; byte < LONG_BYTES; byte++) message[offset + byte] = byte + byte / 256;
  isosim_hash_begin(&sponge);
  before = host_cycles();
  isosim_hash_add(&sponge, message + offset, LONG_BYTES);
  report(name, host_cycles() - before);
  isosim_hash_finish(&sponge, (uint8_t *)&digest, sizeof digest);
  report("digest", digest);
}

int main(void) {
  while (isosim_busy()) continue; /* The core wipes itself after a reset. */
  verify();
  hash("aligned_host_cycles", 0);
  hash("unaligned_host_cycles", 1);
  for (;;) CONSOLE = 0;
}

/* The rest stands in for a C library, and goes byte by byte. */

__asm__(".pushsection .start, \"ax\"; .globl _start; _start: li sp, 0x10002000; j main; .popsection");

void *memset(void *to, int value, size_t size) {
  for (uint8_t *byte = to; size--;) *byte++ = value;
  return to;
}

void *memcpy(void *to, const void *from, size_t size) {
  for (size_t byte = 0; byte < size; byte++) ((uint8_t *)to)[byte] = ((const uint8_t *)from)[byte];
  return to;
}

void *memmove(void *to, const void *from, size_t size) {
  if ((uintptr_t)to < (uintptr_t)from) return memcpy(to, from, size);
  while (size--) ((uint8_t *)to)[size] = ((const uint8_t *)from)[size];
  return to;
}

int memcmp(const void *left, const void *right, size_t size) {
  const uint8_t *first = left, *second = right;
  for (; size > 0; size--, first++, second++)
    if (*first != *second) return *first - *second;
  return 0;
}
