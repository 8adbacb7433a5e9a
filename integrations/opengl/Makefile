# Builds the player and the conformance runner. LIBRARY is the folder that holds libmotefx_ffi.a.
LIBRARY ?= ../../target/release
OUT ?= ../../target/opengl

PACKAGES = glesv2 glfw3 libcjson stb
CFLAGS += -std=c99 -D_POSIX_C_SOURCE=200809L -O2 -Wall -Wextra -Wpedantic -I../../crates/ffi/include
SHARED = load.c draw.c game.c $(LIBRARY)/libmotefx_ffi.a

all: $(OUT)/play $(OUT)/conformance

$(OUT)/%: %.c $(SHARED) effects.h game.h
	mkdir -p $(OUT)
	$(CC) $(CFLAGS) $< $(SHARED) $(shell pkg-config --libs $(PACKAGES)) -lpthread -ldl -lm -o $@
