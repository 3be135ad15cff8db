module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @ids(%x: f32, %m: memref<?xf32, 1>) kernel attributes {known_block_size = array<i32: 8, 1, 1>, known_grid_size = array<i32: 2, 1, 1>} {
      %0 = gpu.thread_id x
      %1 = gpu.block_id y upper_bound 64
      %2 = gpu.block_dim z {note}
      %3 = gpu.grid_dim x
      %4 = gpu.thread_id x
      gpu.barrier
      gpu.return
    }
    gpu.func @buffers(%x: f32 {my.tag}) workgroup(%w: memref<32xf32, #gpu.address_space<workgroup>> {llvm.align = 16 : i64}, %u: memref<4xf32, 3>) private(%p: memref<1xf32, #gpu.address_space<private>>) kernel {
      gpu.return
    }
    gpu.func @own() private(%p: memref<1xf32, 5> {my.tag}) kernel {
      gpu.return
    }
    gpu.func @device(%x: f32) -> (f32, f32) attributes {note = "helper"} {
      gpu.return %x, %x : f32, f32
    }
    gpu.func @shuffles(%x: f64, %n: i64, %y: f32, %k: i32) {
      %0, %1 = gpu.shuffle xor %x, %k, %k : f64
      %2, %3 = gpu.shuffle up %n, %k, %k : i64
      %4, %5 = gpu.shuffle down %y, %k, %k {note} : f32
      %6, %7 = gpu.shuffle idx %k, %k, %k : i32
      gpu.return
    }
    func.func @plain() {
      return
    }
  }
  gpu.module @empty attributes {note} {
  }
  gpu.module @handled <#gpu.select_object<1>> {
  }
  func.func @launch(%n: index, %k: i32, %x: f32, %m: memref<?xf32, 1>, %stream: !llvm.ptr, %t: !gpu.async.token) {
    gpu.launch_func @kernels::@ids blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%x : f32, %m : memref<?xf32, 1>)
    gpu.launch_func @kernels::@own clusters in (%k, %k, %k) blocks in (%k, %k, %k) threads in (%k, %k, %k) : i32 dynamic_shared_memory_size %k {note}
    gpu.launch_func <%stream : !llvm.ptr> @kernels::@buffers blocks in (%n, %n, %n) threads in (%n, %n, %n) dynamic_shared_memory_size %k args(%x : f32)
    %0 = gpu.launch_func async [%t] @kernels::@own blocks in (%n, %n, %n) threads in (%n, %n, %n)
    gpu.launch_func [%t, %0] @kernels::@own blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
  func.func @memory(%n: index, %host: memref<?x4xf32>) {
    %a = gpu.alloc (%n) : memref<?x4xf32>
    %b, %t0 = gpu.alloc async () : memref<4xf32, #gpu.address_space<global>>
    %c, %t1 = gpu.alloc async [%t0] host_shared ()[%n] {note} : memref<4xf32, affine_map<(d0)[s0] -> (d0 + s0)>>
    %d = gpu.alloc host_shared () : memref<f32>
    gpu.memcpy %a, %host : memref<?x4xf32>, memref<?x4xf32>
    %t2 = gpu.memcpy async [%t0, %t1] %host, %a : memref<?x4xf32>, memref<?x4xf32> {note}
    gpu.dealloc %a : memref<?x4xf32>
    %t3 = gpu.dealloc async [%t2] %b : memref<4xf32, #gpu.address_space<global>>
    return
  }
}
