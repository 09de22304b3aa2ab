// SNIPPET using Roomy
static_assert(sizeof(Roomy::TempStorage) >= 256 * 32 * 11 / 10);
