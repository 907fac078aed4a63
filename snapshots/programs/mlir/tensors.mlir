// Tensors are values: a callee never changes its caller's, and a result does not change with its source.

func.func private @printMemrefF32(tensor<*xf32>)

func.func @show(%values: tensor<?x?xf32>) {
  %unranked = tensor.cast %values : tensor<?x?xf32> to tensor<*xf32>
  call @printMemrefF32(%unranked) : (tensor<*xf32>) -> ()
  return
}

func.func @accumulate(%a: tensor<2x3xf32>, %c: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %b = arith.constant dense<[[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]> : tensor<3x2xf32>
  %sum = linalg.matmul ins(%a, %b : tensor<2x3xf32>, tensor<3x2xf32>) outs(%c : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %sum : tensor<2x2xf32>
}

func.func @same(%values: tensor<2x2xf32>) -> tensor<2x2xf32> {
  return %values : tensor<2x2xf32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %one = arith.constant 1.0 : f32
  %wide = arith.constant dense<[[1.0, 0.0, 2.0, 9.0], [0.5, 1.0, 0.0, 9.0]]> : tensor<2x4xf32>
  %a = tensor.extract_slice %wide[0, 0] [2, 3] [1, 1] : tensor<2x4xf32> to tensor<2x3xf32>
  %empty = tensor.empty() : tensor<2x2xf32>
  %ones = linalg.fill ins(%one : f32) outs(%empty : tensor<2x2xf32>) -> tensor<2x2xf32>
  %sum = scf.for %i = %c0 to %c3 step %c1 iter_args(%c = %ones) -> tensor<2x2xf32> {
    %next = func.call @accumulate(%a, %c) : (tensor<2x3xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
    scf.yield %next : tensor<2x2xf32>
  }
  %before = call @same(%sum) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %changed = tensor.insert %one into %sum[%c1, %c1] : tensor<2x2xf32>
  %difference = arith.subf %before, %changed : tensor<2x2xf32>
  %result = arith.addf %difference, %ones : tensor<2x2xf32>
  %0 = tensor.cast %result : tensor<2x2xf32> to tensor<?x?xf32>
  call @show(%0) : (tensor<?x?xf32>) -> ()
  return
}
