// For `mgc doctor`: names the GPU that a program would use, or fails as that program would.
#include "driver.h"

#include <stdio.h>

int main(void) {
  const MgDriver *driver = mg_driver();
  printf("%s, compute capability %d.%d\n", driver->device_name, driver->major, driver->minor);
}
