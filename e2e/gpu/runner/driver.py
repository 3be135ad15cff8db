"""The CUDA driver, through ctypes."""

from ctypes import CDLL, byref, c_char_p, c_int, create_string_buffer


class DriverError(Exception):
    pass


class Driver:
    """Initialised, and with the name of its first device."""

    def __init__(self) -> None:
        try:
            self.library = CDLL("libcuda.so.1")
        except OSError as error:
            raise DriverError(f"there is no CUDA driver: {error}") from None
        device, name = c_int(), create_string_buffer(256)
        self.call("cuInit", 0)
        self.call("cuDeviceGet", byref(device), 0)
        self.call("cuDeviceGetName", name, len(name), device)
        self.name = name.value.decode()
        self.is_stand_in = self.name.startswith("Stand-in")

    def call(self, function: str, *arguments) -> None:
        if result := getattr(self.library, function)(*arguments):
            name = c_char_p()
            self.library.cuGetErrorName(result, byref(name))
            raise DriverError(f"{function}: {name.value.decode() if name.value else result}")
