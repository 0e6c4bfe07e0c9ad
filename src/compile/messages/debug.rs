//! XLA's compiler flags.

use crate::autotune::Backend;
use crate::data::PrimitiveType;
use crate::message;

message! {
    /// XLA's compiler flags, the ones that `XLA_FLAGS` sets.
    ///
    /// Flags come and go between releases, so a file from another release often has unknown fields
    /// here.
    pub struct DebugOptions = "xla.DebugOptions" {
        2 xla_hlo_graph_addresses: optional bool,
        9 xla_hlo_profile: optional bool,
        30 xla_disable_hlo_passes: repeated string,
        31 xla_backend_optimization_level: optional int32,
        33 xla_embed_ir_in_executable: optional bool,
        35 xla_eliminate_hlo_implicit_broadcast: optional bool,
        60 xla_cpu_multi_thread_eigen: optional bool,
        61 xla_gpu_cuda_data_dir: optional string,
        62 xla_gpu_ftz: optional bool,
        70 xla_llvm_enable_alias_scope_metadata: optional bool,
        71 xla_llvm_enable_noalias_metadata: optional bool,
        72 xla_llvm_enable_invariant_load_metadata: optional bool,
        73 xla_llvm_disable_expensive_passes: optional bool,
        90 xla_test_all_output_layouts: optional bool,
        91 xla_test_all_input_layouts: optional bool,
        92 xla_hlo_graph_sharding_color: optional bool,
        97 xla_cpu_use_onednn: optional bool,
        99 xla_cpu_enable_fast_math: optional bool,
        100 xla_gpu_enable_fast_min_max: optional bool,
        101 xla_gpu_crash_on_verification_failures: optional bool,
        102 xla_force_host_platform_device_count: optional int32,
        103 xla_gpu_disable_gpuasm_optimizations: optional bool,
        104 xla_disable_all_hlo_passes: optional bool,
        105 xla_gpu_enable_dynamic_slice_fusion: optional bool,
        106 xla_hlo_evaluator_use_fast_path: optional bool,
        107 xla_allow_scalar_index_dynamic_ops: optional bool,
        108 xla_step_marker_location: optional enum debug_options::StepMarkerLocation,
        109 xla_dump_to: optional string,
        110 xla_dump_hlo_module_re: optional string,
        111 xla_dump_hlo_pass_re: optional string,
        112 xla_dump_hlo_as_text: optional bool,
        113 xla_dump_hlo_as_proto: optional bool,
        114 xla_dump_hlo_as_dot: optional bool,
        115 xla_dump_hlo_as_url: optional bool,
        116 xla_dump_hlo_as_html: optional bool,
        118 xla_dump_hlo_snapshots: optional bool,
        120 xla_cpu_fast_math_honor_nans: optional bool,
        121 xla_cpu_fast_math_honor_infs: optional bool,
        122 xla_allow_excess_precision: optional bool,
        123 xla_gpu_autotune_level: optional int32,
        124 xla_enable_hlo_passes_only: repeated string,
        125 xla_gpu_force_conv_nchw: optional bool,
        126 xla_cpu_fast_math_honor_division: optional bool,
        127 xla_gpu_ptx_file: repeated string,
        128 xla_gpu_algorithm_denylist_path: optional string,
        129 xla_cpu_fast_math_honor_functions: optional bool,
        131 xla_dump_include_timestamp: optional bool,
        132 xla_dump_max_hlo_modules: optional int32,
        135 xla_tpu_detect_nan: optional bool,
        136 xla_tpu_detect_inf: optional bool,
        137 xla_cpu_enable_xprof_traceme: optional bool,
        138 xla_gpu_unsafe_fallback_to_driver_on_ptxas_not_found: optional bool,
        140 xla_cpu_enable_fast_min_max: optional bool,
        142 xla_multiheap_size_constraint_per_heap: optional int32,
        144 xla_dump_module_metadata: optional bool,
        146 xla_gpu_force_conv_nhwc: optional bool,
        147 xla_gpu_force_compilation_parallelism: optional int32,
        148 xla_gpu_deterministic_ops: optional bool,
        149 xla_dump_fusion_visualization: optional bool,
        150 xla_gpu_llvm_ir_file: repeated string,
        151 xla_dump_compress_protos: optional bool,
        153 xla_dump_disable_metadata: optional bool,
        154 xla_dump_hlo_pipeline_re: optional string,
        155 xla_gpu_dump_llvmir: optional bool,
        157 xla_gpu_all_reduce_combine_threshold_bytes: optional int64,
        159 xla_gpu_all_reduce_blueconnect_num_devices_per_host: optional int32,
        163 xla_gpu_nccl_termination_timeout_seconds: optional int64,
        164 xla_dump_hlo_as_long_text: optional bool,
        166 xla_gpu_enable_cublaslt: optional bool,
        170 xla_gpu_shape_checks: optional enum debug_options::ShapeChecks,
        174 xla_cpu_use_acl: optional bool,
        175 xla_cpu_strict_dot_conv_math: optional bool,
        181 xla_gpu_use_runtime_fusion: optional bool,
        182 xla_dump_latency_hiding_schedule: optional bool,
        185 xla_dump_enable_mlir_pretty_form: optional bool,
        186 xla_gpu_enable_latency_hiding_scheduler: optional bool,
        187 xla_partitioning_algorithm: optional enum debug_options::PartitioningAlgorithm,
        188 xla_gpu_enable_triton_gemm: optional bool,
        189 xla_gpu_enable_cudnn_int8x32_convolution_reordering: optional bool,
        190 xla_gpu_triton_gemm_any: optional bool,
        203 xla_gpu_enable_while_loop_reduce_scatter_code_motion: optional bool,
        205 xla_gpu_collective_inflation_factor: optional int32,
        208 xla_gpu_graph_min_graph_size: optional int32,
        209 xla_gpu_enable_reassociation_for_converted_ar: optional bool,
        210 xla_gpu_pgle_profile_file_or_directory_path: optional string,
        212 xla_gpu_all_gather_combine_threshold_bytes: optional int64,
        213 xla_gpu_reduce_scatter_combine_threshold_bytes: optional int64,
        215 xla_gpu_graph_enable_concurrent_region: optional bool,
        216 xla_gpu_enable_highest_priority_async_stream: optional bool,
        219 xla_gpu_exhaustive_tiling_search: optional bool,
        222 xla_gpu_dump_autotune_results_to: optional string,
        223 xla_gpu_load_autotune_results_from: optional string,
        224 xla_gpu_auto_spmd_partitioning_memory_budget_gb: optional int32,
        225 xla_gpu_auto_spmd_partitioning_memory_budget_ratio: optional float,
        228 xla_gpu_redzone_padding_bytes: optional int64,
        232 xla_gpu_dump_autotuned_gemm_fusions: optional bool,
        236 xla_gpu_copy_insertion_use_region_analysis: optional bool,
        237 xla_gpu_collective_permute_decomposer_threshold: optional int64,
        240 xla_gpu_collect_cost_model_stats: optional bool,
        244 xla_gpu_enable_nccl_clique_optimization: optional bool,
        245 xla_gpu_mock_custom_calls: optional bool,
        246 xla_gpu_enable_pipelined_p2p: optional bool,
        247 xla_gpu_cublas_fallback: optional bool,
        248 xla_gpu_enable_while_loop_double_buffering: optional bool,
        250 xla_gpu_filter_kernels_spilling_registers_on_autotuning: optional bool,
        251 xla_debug_buffer_assignment_show_max: optional int64,
        252 xla_detailed_logging: optional bool,
        253 xla_enable_dumping: optional bool,
        254 xla_gpu_enable_all_gather_combine_by_dim: optional bool,
        255 xla_gpu_enable_analytical_latency_estimator: optional bool,
        256 xla_gpu_llvm_verification_level: optional int32,
        257 xla_gpu_enable_reduce_scatter_combine_by_dim: optional bool,
        258 xla_gpu_enable_command_buffer: repeated enum debug_options::CommandBufferCmdType,
        259 xla_gpu_enable_cub_radix_sort: optional bool,
        260 xla_gpu_memory_limit_slop_factor: optional int32,
        261 xla_gpu_target_config_filename: optional string,
        262 xla_gpu_enable_cudnn_layer_norm: optional bool,
        265 xla_gpu_threshold_for_windowed_einsum_mib: optional int64,
        267 xla_gpu_enable_nccl_user_buffers: optional bool,
        269 xla_gpu_enable_libnvptxcompiler: optional bool,
        272 xla_gpu_enable_nccl_comm_splitting: optional bool,
        273 xla_gpu_nccl_collective_max_nchannels: optional int64,
        274 xla_gpu_nccl_p2p_max_nchannels: optional int64,
        277 xla_gpu_nccl_init_max_rank_per_root_ratio: optional int64,
        280 xla_gpu_multi_streamed_windowed_einsum: optional bool,
        283 xla_gpu_gemm_rewrite_size_threshold: optional int64,
        284 xla_gpu_require_complete_aot_autotune_results: optional bool,
        285 xla_gpu_cudnn_gemm_fusion_level: optional int32,
        287 xla_gpu_use_memcpy_local_p2p: optional bool,
        288 xla_gpu_autotune_max_solutions: optional int64,
        289 xla_gpu_disable_async_collectives: repeated enum debug_options::CollectiveOpType,
        290 xla_dump_large_constants: optional bool,
        291 xla_gpu_verify_triton_fusion_numerics: optional bool,
        293 xla_reduce_window_rewrite_base_length: optional int64,
        294 xla_gpu_enable_while_loop_unrolling: optional enum debug_options::WhileLoopUnrolling,
        296 xla_gpu_enable_host_memory_offloading: optional bool,
        297 xla_gpu_exclude_nondeterministic_ops: optional bool,
        301 xla_gpu_nccl_terminate_on_error: optional bool,
        304 xla_gpu_shard_autotuning: optional bool,
        305 xla_gpu_enable_approx_costly_collectives: optional bool,
        306 xla_gpu_kernel_cache_file: optional string,
        307 xla_cpu_enable_concurrency_optimized_scheduler: optional bool,
        308 xla_cpu_prefer_vector_width: optional int32,
        310 xla_gpu_per_fusion_autotune_cache_dir: optional string,
        311 xla_cmd_buffer_trace_cache_size: optional int64,
        312 xla_gpu_temp_buffer_use_separate_color: optional bool,
        315 xla_syntax_sugar_async_ops: optional bool,
        317 xla_enable_command_buffers_during_profiling: optional bool,
        318 xla_gpu_cudnn_gemm_max_plans: optional int32,
        321 xla_gpu_async_dot: optional bool,
        322 xla_gpu_unsupported_enable_triton_gemm: optional bool,
        323 xla_cpu_parallel_codegen_split_count: optional int32,
        324 xla_gpu_experimental_autotune_cache_mode:
            optional enum debug_options::AutotuneCacheMode,
        327 xla_gpu_executable_warn_stuck_timeout_seconds: optional int32,
        328 xla_gpu_executable_terminate_timeout_seconds: optional int32,
        329 xla_gpu_experimental_disable_binary_libraries: optional bool,
        331 xla_gpu_dot_merger_threshold_mb: optional int32,
        333 xla_cpu_max_isa: optional string,
        335 xla_enable_fast_math: optional bool,
        336 xla_gpu_experimental_parallel_collective_overlap_limit: optional int32,
        337 xla_cpu_copy_insertion_use_region_analysis: optional bool,
        338 xla_gpu_experimental_dump_fdo_profiles: optional bool,
        339 xla_gpu_operand_bytes_threshold_for_windowed_einsum: optional int64,
        340 xla_gpu_experimental_enable_triton_heroless_priority_fusion: optional bool,
        341 xla_gpu_pgle_accuracy_checker: optional enum debug_options::PgleStrictnessLevel,
        342 xla_gpu_experimental_stream_annotation: optional bool,
        343 xla_gpu_libnvjitlink_mode: optional enum debug_options::LibNvJitLinkMode,
        344 xla_pjrt_allow_auto_layout_in_hlo: optional bool,
        345 xla_gpu_enable_scatter_determinism_expander: optional bool,
        347 xla_gpu_require_exclusive_lock: optional bool,
        348 xla_gpu_generate_debug_info: optional bool,
        349 xla_gpu_generate_line_info: optional bool,
        350 xla_gpu_unsupported_enable_ragged_all_to_all_decomposer: optional bool,
        351 xla_gpu_experimental_pipeline_parallelism_opt_level:
            optional enum debug_options::PipelineParallelismOptLevel,
        353 xla_gpu_fail_ptx_compilation_on_register_spilling: optional bool,
        356 xla_gpu_enable_analytical_sol_latency_estimator: optional bool,
        357 xla_gpu_analytical_latency_estimator_options: map<string, string>,
        359 xla_cpu_use_xnnpack: optional bool,
        360 xla_gpu_experimental_enable_alltoall_windowed_einsum: optional bool,
        362 xla_gpu_experimental_pack_dot_operands_along_k_dimension: optional bool,
        363 xla_unsupported_crash_on_hlo_pass_fix_max_iterations: optional bool,
        364 xla_flags_reset: optional bool,
        365 xla_cpu_experimental_xnn_graph_fusion_mode:
            optional enum debug_options::XnnGraphFusionMode,
        366 xla_gpu_experimental_enable_heuristic_collective_combining: optional bool,
        368 xla_gpu_experimental_enable_subchannel_dequantisation_fusion: optional bool,
        370 xla_hlo_pass_fix_detect_cycles: optional bool,
        372 xla_cpu_generate_unique_c_style_kernel_entry_points: optional bool,
        373 xla_test_add_command_buffer_mode: optional bool,
        374 xla_gpu_experimental_collective_cse_distance_threshold: optional int64,
        375 xla_gpu_unsupported_use_ragged_all_to_all_one_shot_kernel: optional bool,
        377 xla_gpu_experimental_collective_perf_table_path: optional string,
        378 xla_gpu_collective_permute_combine_threshold_bytes: optional int64,
        379 xla_unsupported_crash_on_hlo_pass_noop_change: optional bool,
        380 xla_unsupported_crash_on_hlo_pass_silent_hlo_change: optional bool,
        381 xla_dump_full_hlo_config: optional bool,
        382 xla_gpu_unsupported_enable_triton_multi_output_fusion: optional bool,
        383 xla_gpu_experimental_matmul_perf_table_path: optional string,
        384 xla_gpu_unsupported_enable_all_reduce_decomposer: optional bool,
        387 xla_gpu_unsupported_use_all_reduce_one_shot_kernel: optional bool,
        390 xla_gpu_nccl_blocking_communicators: optional bool,
        391 xla_gpu_first_collective_call_warn_stuck_timeout_seconds: optional int32,
        392 xla_gpu_first_collective_call_terminate_timeout_seconds: optional int32,
        393 xla_gpu_nccl_async_execution: optional bool,
        395 xla_cpu_emitter_verification_level: optional int32,
        397 xla_early_exit_with_layouts: optional bool,
        399 xla_cpu_experimental_onednn_fusion_type: repeated enum debug_options::LibraryFusionType,
        400 xla_cpu_experimental_xnn_fusion_type: repeated enum debug_options::LibraryFusionType,
        401 xla_gpu_experimental_use_ragged_dot_fusion: optional bool,
        403 xla_detect_unstable_reductions: optional enum debug_options::DetectionMode,
        404 xla_gpu_command_buffer_scheduling_mode:
            optional enum debug_options::CommandBufferSchedulingMode,
        405 xla_dump_hlo_unoptimized_snapshots: optional bool,
        406 xla_gpu_experimental_enable_nccl_symmetric_buffers: optional bool,
        407 xla_gpu_experimental_autotuner_cache_dir: optional string,
        408 xla_disable_automatic_host_compute_offload: optional bool,
        409 xla_gpu_experimental_enable_fusion_autotuner: optional bool,
        410 xla_gpu_experimental_scaled_dot_with_triton: optional bool,
        411 xla_gpu_command_buffer_unroll_loops: optional bool,
        412 xla_cpu_experimental_onednn_custom_call: optional bool,
        414 xla_gpu_experimental_enable_checksum_tracing_on_thunks: optional bool,
        415 xla_gpu_unsupported_enable_ragged_all_to_all_multi_host_decomposer: optional bool,
        416 xla_gpu_unsupported_override_fast_interconnect_slice_size: optional int64,
        417 xla_cpu_collective_call_terminate_timeout_seconds: optional int32,
        418 xla_cpu_collective_call_warn_stuck_seconds: optional int32,
        419 xla_keep_shardings_after_spmd: optional bool,
        421 xla_gpu_experimental_enable_triton_warp_specialization: optional bool,
        422 xla_cpu_experimental_ynn_fusion_type: repeated enum debug_options::LibraryFusionType,
        424 xla_gpu_experimental_thunk_buffer_debug_filter: optional ThunkBufferDebugFilter,
        425 xla_cpu_enable_platform_dependent_math: optional bool,
        426 xla_gpu_detect_nan: optional enum debug_options::DetectionMode,
        427 xla_gpu_experimental_dump_gpu_executable: optional bool,
        428 xla_gpu_detect_inf: optional enum debug_options::DetectionMode,
        429 xla_enable_enzyme_comms_opt: optional bool,
        431 xla_gpu_experimental_enable_buffer_saver_on_thunks: optional bool,
        432 xla_detect_unstable_reductions_post_optimizations:
            optional enum debug_options::DetectionMode,
        433 xla_dump_emitter_re: optional string,
        436 xla_enable_scoped_logging_timers: optional bool,
        437 xla_gpu_executable_embed_debug_info: optional bool,
        438 xla_cpu_collective_timeout_seconds: optional int32,
        439 xla_allow_h2h_copy_when_automatic_host_compute_offload_disabled: optional bool,
        440 xla_gpu_enable_pipelined_host_offloading: optional bool,
        441 xla_gpu_default_to_alg_dot_bf16_bf16_f32: optional bool,
        444 xla_gpu_experimental_all_fusions_with_triton: optional bool,
        447 xla_hlo_print_inline_stack_frames: optional bool,
        448 xla_cpu_scheduler_type: optional enum debug_options::CpuSchedulerType,
        449 xla_gpu_rocm_max_trace_events: optional int64,
        451 xla_gpu_execution_terminate_timeout: optional string,
        452 xla_enable_hlo_sharding_v3: optional bool,
        453 xla_gpu_log_minmax: optional bool,
        454 xla_gpu_print_compilation_stats: optional bool,
        455 xla_gpu_experimental_enable_conv_fusion: optional bool,
        457 xla_gpu_execution_progress_tracking: optional int32,
        459 xla_gpu_experimental_max_unroll_factor: optional int32,
        460 xla_gpu_enable_pdl: optional bool,
        461 xla_gpu_collective_combine_threshold_count: optional int64,
        462 xla_gpu_experimental_ragged_all_to_all_use_barrier_with_nccl: optional bool,
        463 xla_recognize_reduction_optimization_level: optional int32,
        465 xla_gpu_experimental_parallel_async_compute_limit: optional int32,
        466 xla_dump_buffer_assignment_analysis: optional bool,
        467 xla_cpu_opt_preset: optional enum debug_options::CpuOptPreset,
        468 xla_gpu_collectives_implementation: optional string,
        469 xla_gpu_command_buffer_update_mode:
            optional enum debug_options::CommandBufferUpdateMode,
        470 xla_gpu_experimental_enable_collective_multi_streaming: optional bool,
        471 xla_gpu_collective_permute_connected_components: optional bool,
        472 xla_gpu_experimental_force_split_k: optional int32,
        473 xla_gpu_collective_permute_mode: optional enum debug_options::CollectivesMode,
        474 xla_gpu_experimental_cost_model_gemm_tiling_options: map<string, string>,
        476 xla_gpu_fusion_autotune_top_k_configs: optional int32,
        478 xla_gpu_native_emitter_tune_unroll_factor_for_loops: optional bool,
        479 xla_enable_rgv3_materialization: optional bool,
        481 xla_gpu_experimental_autotune_post_fusion: optional bool,
        482 xla_gpu_ragged_all_to_all_mode: optional enum debug_options::CollectivesMode,
        483 xla_gpu_deviceless_cub_mode: optional enum debug_options::DevicelessCubMode,
        484 xla_gpu_experimental_dynamic_slice_fusion_verify_offsets: optional bool,
        485 xla_gpu_all_gather_mode: optional enum debug_options::CollectivesMode,
        486 xla_gpu_executable_num_compute_streams: optional int32,
        487 xla_gpu_executable_num_communication_streams: optional int32,
        488 xla_gpu_experimental_collective_start_as_early_as_possible: optional bool,
        489 xla_cpu_experimental_enable_tiling_propagation: optional bool,
        490 xla_gpu_enable_dus_accumulator_zero_init_elimination: optional bool,
        491 xla_gpu_ptx_compiler_extra_flags: repeated string,
        492 xla_gpu_experimental_thunk_buffer_debug_module_outputs: optional bool,
        493 xla_cpu_ftz: optional bool,
        494 xla_gpu_enable_allocator_spatial_partitioning: optional bool,
        495 xla_dump_compact_gte: optional bool,
        496 xla_run_hlo_passes_starting_from: optional string,
        497 xla_gpu_enable_collectives_command_buffer_filter:
            repeated enum debug_options::CollectiveOpType,
        498 xla_dump_hlo_as_riegeli: optional bool,
        500 xla_backend_extra_options: map<string, string>,
        501 xla_gpu_experimental_use_ragged_dot_grouped_gemm: optional bool,
        502 xla_dump_hlo_to_subfolder: optional bool,
        503 xla_enable_nccl_symmetric_buffers_for_collectives:
            repeated debug_options::CollectiveFilter,
        504 xla_gpu_enable_pdl_launch: optional bool,
        505 xla_gpu_cudnn_deviceless_compilation_mode:
            optional enum debug_options::CudnnDevicelessCompilationMode,
        506 xla_gpu_enable_nccl_user_buffers_in_default_space: optional bool,
        510 xla_gpu_cudnn_non_gemm_fusion_level: optional int32,
        512 xla_sdy_export_all_reduce_scatter: optional bool,
        513 xla_gpu_enable_gxl_ragged_all_to_all: optional bool,
        514 xla_gpu_gxl_scratch_size_bytes: optional int64,
        515 xla_gpu_use_new_autotune_cache_format: optional bool,
        516 xla_gpu_experimental_use_collective_kernels:
            repeated enum debug_options::CollectiveKernelType,
        517 xla_gpu_pipeline_all_gather: optional enum debug_options::CollectivePipeliningMode,
        518 xla_gpu_pipeline_all_reduce: optional enum debug_options::CollectivePipeliningMode,
        519 xla_gpu_pipeline_reduce_scatter: optional enum debug_options::CollectivePipeliningMode,
        520 xla_spmd_enable_dynamic_slice_collective_broadcast: optional bool,
        521 xla_gpu_experimental_ragged_all_to_all_use_device_kernel: optional bool,
        522 xla_gpu_async_copy_min_bytes: optional int64,
        523 xla_gpu_blas_max_algorithms: optional int64,
        524 xla_gpu_experimental_enable_selective_memcpy_overlap: optional bool,
        525 xla_gpu_experimental_enable_same_shape_multi_output_fusion: optional bool,
        526 xla_gpu_experimental_scheduler_memory_fencing_threshold_bytes: optional int64,
        527 xla_gpu_experimental_scheduler_memory_fencing_slack_windows: optional int32,
        528 xla_while_loop_all_reduce_dus_code_motion_max_size_bytes: optional int64,
        529 xla_cpu_use_new_xtile_lowering: optional bool,
        530 xla_gpu_trace_annotation_level: optional int32,
        531 xla_gpu_experimental_cost_model_gemm_tiling_default: optional bool,
        532 xla_gpu_allow_ragged_all_to_all_nccl_send_recv_fallback: optional bool,
        533 xla_gpu_all_reduce_splitter_ignore_profitability_check: optional bool,
        534 xla_gpu_enable_cupti_multi_subscriber: optional bool,
        535 xla_enable_hlo_modules_upload: optional bool,
        536 xla_gpu_collective_domain_assignment: optional string,
        537 xla_gpu_hlo_custom_call_allowlist: repeated string,
        538 xla_gpu_experimental_parallel_scale_up_collective_overlap_limit: optional int32,
        539 xla_compile_all_supported_configs: optional bool,
        540 xla_gpu_dump_cost_model_top_k_candidates_to: optional string,
        541 xla_gpu_unsupported_use_cross_host_one_shot_kernel:
            repeated enum debug_options::CollectiveOpType,
        542 xla_deduplicate_backend_configs_min_size: optional int64,
        543 xla_force_config: optional string,
        544 xla_candidate_configs_file: optional string,
        545 xla_gpu_enable_persistent_symmetric_memory: optional bool,
        546 xla_gpu_experimental_enable_raft_for_stable_topk: optional bool,
        547 xla_autotuner_preferred_backend: optional enum Backend,
        548 xla_cpu_mock_custom_calls: optional bool,
        549 xla_gpu_experimental_early_exit: optional enum debug_options::EarlyExitPoint,
        550 xla_gpu_experimental_emit_collective_reduce: optional bool,
        551 xla_gpu_experimental_vmm_disabled: optional bool,
        552 xla_gpu_experimental_enable_dynamic_slice_table_offsets: optional bool,
        553 xla_gpu_device_execution_terminate_timeout: optional string,
        554 xla_gpu_topology_filename: optional string,
        555 xla_gpu_experimental_enable_dynamic_slice_extended_offsets: optional bool,
        556 xla_gpu_experimental_deterministic_ops_triton:
            optional enum debug_options::DeterministicOpsTritonMode,
        557 xla_gpu_experimental_enable_tensor_ir: optional bool,
        558 xla_gpu_experimental_enable_reduction_dimension_tiling: optional bool,
        559 xla_autotune_cache_require_strict_codegen_match: optional bool,
        560 xla_gpu_memory_fraction_policy: optional string,
        561 xla_gpu_experimental_nccl_window_symmetric: optional bool,
        562 xla_gpu_experimental_enable_triton_scan: optional bool,
        563 xla_gpu_require_exact_blas_lt_algorithm: optional bool,
        564 xla_gpu_enable_command_buffer_telemetry: optional bool,
        565 xla_gpu_experimental_enable_horizontal_fusion: optional bool,
        566 xla_gpu_experimental_use_autotune_cache_also_for_deterministic_ops: optional bool,
        567 xla_gpu_experimental_multi_phase_fusion: optional bool,
        568 xla_gpu_temp_buffer_use_collective_color: optional bool,
        569 xla_gpu_experimental_ragged_all_to_all_fabric_cost_weight: optional float,
        570 xla_gpu_autotune_flush_l2_cache: optional bool,
        571 xla_gpu_autotune_num_timed_runs: optional int32,
        572 xla_gpu_command_buffer_keep_collectives_out_of_outputs: optional bool,
        573 xla_config_assigner_backends: repeated enum Backend,
        574 xla_autotune_rtol: optional float,
        575 xla_dump_isolated_hlos_pre_and_post_config_assignment: optional bool,
        576 xla_dump_autotune_logs_to: optional string,
        577 xla_gpu_override_triton_config: optional string,
        578 xla_gpu_override_triton_configs_file: optional string,
        579 xla_dump_autotune_cache_to: optional string,
        580 xla_load_autotune_cache_from: optional string,
        581 xla_autotune_cache_dir: optional string,
        582 xla_autotune_cache_mode: optional enum debug_options::AutotuneCacheMode,
        583 xla_fail_on_autotune_cache_miss: optional bool,
        584 xla_gpu_experimental_enable_raft_u64_radix: optional bool,
        585 xla_gpu_execution_warn_stuck_timeout: optional string,
        586 xla_gpu_device_execution_warn_stuck_timeout: optional string,
        587 xla_gpu_experimental_triton_ragged_dot: optional bool,
        588 xla_gpu_compileiq_db_path: optional string,
        589 xla_gpu_unsupported_explicit_bf16_default: optional bool,
        590 xla_gpu_experimental_cache_nccl_window_in_communicator: optional bool,
        591 xla_gpu_enable_nontemporal_hints: optional bool,
        592 xla_gpu_disable_layout_normalization: optional bool,
        593 xla_gpu_experimental_temp_buffer_mode: optional enum debug_options::TempBufferMode,
        594 xla_cpu_aot_emit_shared_object: optional bool,
        595 xla_gpu_experimental_explicit_launch_ordering: optional bool,
        596 xla_gpu_experimental_collective_peer_op_rewrites: optional bool,
        597 xla_gpu_experimental_dot_reduce_scatter_rewrite: optional bool,
        598 xla_cpu_all_gather_combine_threshold_bytes: optional int64,
        599 xla_gpu_enable_miopen_fused_convs: optional bool,
        600 xla_gpu_graph_max_graph_size: optional int32,
        601 xla_gpu_experimental_while_loop_sink_broadcast_constants: optional bool,
        602 xla_gpu_use_symmetric_memory_for_collectives: repeated debug_options::CollectiveFilter,
    } nested {
        /// Selects collectives by kind, size and element type.
        pub struct CollectiveFilter = "xla.DebugOptions.CollectiveFilter" {
            1 collective: enum CollectiveOpType,
            2 max_size_bytes: optional int64,
            3 op_type: optional enum PrimitiveType,
        }

        /// The kinds of collective that a flag can name.
        pub enum CollectiveOpType = "xla.DebugOptions.CollectiveOpType" {
            NOOP = 0,
            ALLREDUCE = 1,
            ALLGATHER = 2,
            REDUCESCATTER = 3,
            COLLECTIVEBROADCAST = 4,
            ALLTOALL = 5,
            COLLECTIVEPERMUTE = 6,
            RAGGEDALLTOALL = 7,
            ALLCOLLECTIVES = 8,
        }

        /// The kinds of operation that can be recorded in a GPU command buffer.
        pub enum CommandBufferCmdType = "xla.DebugOptions.CommandBufferCmdType" {
            INVALID = 0,
            FUSION = 1,
            CUBLAS = 2,
            CUDNN = 3,
            COLLECTIVES = 4,
            CONDITIONAL = 5,
            WHILE = 6,
            CUSTOM_CALL = 7,
            CUBLASLT = 8,
            DYNAMIC_SLICE_FUSION = 9,
            CONVOLUTION = 11,
            HOST_EXECUTE = 12,
            COLLECTIVES_KERNEL = 13,
        }

        /// The collectives that can run as XLA's own kernels.
        pub enum CollectiveKernelType = "xla.DebugOptions.CollectiveKernelType" {
            COLLECTIVE_KERNEL_INVALID = 0,
            COLLECTIVE_KERNEL_ALL_REDUCE = 1,
            COLLECTIVE_KERNEL_ALL_GATHER = 2,
            COLLECTIVE_KERNEL_REDUCE_SCATTER = 3,
            COLLECTIVE_KERNEL_ALL_TO_ALL = 4,
            COLLECTIVE_KERNEL_ALL_COLLECTIVES = 8,
        }

        /// Whether GPU code is linked with the nvJitLink library.
        pub enum LibNvJitLinkMode = "xla.DebugOptions.LibNvJitLinkMode" {
            LIB_NV_JIT_LINK_MODE_AUTO = 0,
            LIB_NV_JIT_LINK_MODE_DISABLED = 1,
            LIB_NV_JIT_LINK_MODE_ENABLED = 2,
        }

        /// What happens when the latency estimator's profile lacks an instruction.
        pub enum PgleStrictnessLevel = "xla.DebugOptions.PGLEStrictnessLevel" {
            PGLE_STRICTNESS_LEVEL_OFF = 0,
            PGLE_STRICTNESS_LEVEL_WARN = 1,
            PGLE_STRICTNESS_LEVEL_ERROR = 2,
        }

        /// When dynamic shapes are checked to agree.
        pub enum ShapeChecks = "xla.DebugOptions.ShapeChecks" {
            IGNORE = 0,
            RUNTIME = 1,
            COMPILE_TIME = 2,
        }

        /// How loops are unrolled.
        pub enum WhileLoopUnrolling = "xla.DebugOptions.WhileLoopUnrolling" {
            WHILE_LOOP_UNROLLING_NO_UNROLL = 0,
            WHILE_LOOP_UNROLLING_DOUBLE_BUFFER = 1,
            WHILE_LOOP_UNROLLING_FULL_UNROLL = 2,
            WHILE_LOOP_UNROLLING_AUTO_UNROLL = 3,
            WHILE_LOOP_UNROLLING_MANUAL_UNROLL = 4,
        }

        /// Whether the CPU compiler favours run time or compile time.
        pub enum CpuOptPreset = "xla.DebugOptions.CpuOptPreset" {
            CPU_OPT_PRESET_DEFAULT = 0,
            CPU_OPT_PRESET_FAST_RUNTIME = 1,
            CPU_OPT_PRESET_FAST_COMPILE = 2,
        }

        /// Whether the CPU scheduler favours memory or concurrency.
        pub enum CpuSchedulerType = "xla.DebugOptions.CpuSchedulerType" {
            CPU_SCHEDULER_TYPE_DEFAULT = 0,
            CPU_SCHEDULER_TYPE_MEMORY_OPTIMIZED = 1,
            CPU_SCHEDULER_TYPE_CONCURRENCY_OPTIMIZED = 2,
        }

        /// The kinds of operation that can be handed to a CPU library.
        pub enum LibraryFusionType = "xla.DebugOptions.LibraryFusionType" {
            LIBRARY_FUSION_TYPE_INVALID = 0,
            LIBRARY_FUSION_TYPE_DOT = 1,
            LIBRARY_FUSION_TYPE_ELTWISE = 2,
            LIBRARY_FUSION_TYPE_REDUCE = 3,
            LIBRARY_FUSION_TYPE_INDIVIDUAL_DOT = 4,
            LIBRARY_FUSION_TYPE_INDIVIDUAL_CONVOLUTION = 5,
        }

        /// How operations are grouped into XNNPACK graphs.
        pub enum XnnGraphFusionMode = "xla.DebugOptions.XnnGraphFusionMode" {
            XNN_GRAPH_FUSION_MODE_DISABLED = 0,
            XNN_GRAPH_FUSION_MODE_GREEDY = 1,
            XNN_GRAPH_FUSION_MODE_GREEDY_SLINKY = 2,
            XNN_GRAPH_FUSION_MODE_BYPASS_COST_MODEL = 3,
        }

        /// Whether collectives are pipelined across the iterations of a loop.
        pub enum CollectivePipeliningMode = "xla.DebugOptions.CollectivePipeliningMode" {
            COLLECTIVE_PIPELINING_MODE_DEFAULT = 0,
            COLLECTIVE_PIPELINING_MODE_OFF = 1,
            COLLECTIVE_PIPELINING_MODE_ON = 2,
            COLLECTIVE_PIPELINING_MODE_EXPLICIT = 3,
        }

        /// The kind of memory that collectives work in.
        pub enum CollectivesMode = "xla.DebugOptions.CollectivesMode" {
            COLLECTIVES_MODE_INVALID = 0,
            COLLECTIVES_PRIVATE_MEMORY = 1,
            COLLECTIVES_SYMMETRIC_MEMORY = 2,
            COLLECTIVES_PEER_MEMORY = 3,
        }

        /// How far the commands of a command buffer may overlap.
        pub enum CommandBufferSchedulingMode = "xla.DebugOptions.CommandBufferSchedulingMode" {
            SERIALIZE = 0,
            CONCURRENT = 1,
            LHS = 2,
            CONCURRENT_REGIONS = 3,
        }

        /// Which updates of a recorded command buffer are skipped.
        pub enum CommandBufferUpdateMode = "xla.DebugOptions.CommandBufferUpdateMode" {
            ALWAYS_UPDATE = 0,
            SKIP_TEMP = 1,
            SKIP_PROFILED = 2,
        }

        /// When cuDNN graphs are compiled without a GPU.
        pub enum CudnnDevicelessCompilationMode =
            "xla.DebugOptions.CudnnDevicelessCompilationMode"
        {
            CUDNN_DEVICELESS_COMPILATION_UNSET = 0,
            CUDNN_DEVICELESS_COMPILATION_DISABLED = 1,
            CUDNN_DEVICELESS_COMPILATION_AUTO = 2,
            CUDNN_DEVICELESS_COMPILATION_ALWAYS = 3,
        }

        /// Whether calls to CUB are compiled without a GPU.
        pub enum DevicelessCubMode = "xla.DebugOptions.DevicelessCubMode" {
            DEVICELESS_CUB_UNSET = 0,
            DEVICELESS_CUB_DISABLED = 1,
            DEVICELESS_CUB_WITH_FALLBACK = 2,
            DEVICELESS_CUB_NO_FALLBACK = 3,
            DEVICELESS_CUB_FORCE_ON_NO_FALLBACK = 4,
        }

        /// Whether the optimizations for pipeline parallelism run.
        pub enum PipelineParallelismOptLevel = "xla.DebugOptions.PipelineParallelismOptLevel" {
            PIPELINE_PARALLELISM_OPT_LEVEL_DISABLE = 0,
            PIPELINE_PARALLELISM_OPT_LEVEL_ENABLE = 1,
        }

        /// Where compilation stops before it is complete.
        pub enum EarlyExitPoint = "xla.DebugOptions.EarlyExitPoint" {
            EARLY_EXIT_POINT_UNSET = 0,
            EARLY_EXIT_POINT_AFTER_CONFIG_ASSIGNMENT = 1,
        }

        /// Whether Triton is used when results must be deterministic.
        pub enum DeterministicOpsTritonMode = "xla.DebugOptions.DeterministicOpsTritonMode" {
            DETERMINISTIC_OPS_TRITON_MODE_UNSET = 0,
            DETERMINISTIC_OPS_TRITON_MODE_OFF = 1,
            DETERMINISTIC_OPS_TRITON_MODE_UNCHECKED = 2,
        }

        /// Where the marker that separates training steps is placed.
        pub enum StepMarkerLocation = "xla.DebugOptions.StepMarkerLocation" {
            STEP_MARK_AT_ENTRY = 0,
            STEP_MARK_AT_TOP_LEVEL_WHILE_LOOP = 1,
            STEP_MARK_AT_SECOND_LEVEL_WHILE_LOOP = 3,
            STEP_MARK_NONE = 2,
        }

        /// The experimental algorithms for partitioning a program.
        pub enum PartitioningAlgorithm = "xla.DebugOptions.PartitioningAlgorithm" {
            PARTITIONING_ALGORITHM_NOOP = 0,
            PARTITIONING_ALGORITHM_EXP0 = 1,
            PARTITIONING_ALGORITHM_EXP1 = 2,
            PARTITIONING_ALGORITHM_EXP2 = 3,
        }

        /// What happens when a check, such as one for NaNs, finds something.
        pub enum DetectionMode = "xla.DebugOptions.DetectionMode" {
            DETECTION_MODE_NONE = 0,
            DETECTION_MODE_WARNING = 1,
            DETECTION_MODE_FAIL = 2,
            DETECTION_MODE_DUMP = 3,
        }

        /// Whether the autotuner's cache is read, written or both.
        pub enum AutotuneCacheMode = "xla.DebugOptions.AutotuneCacheMode" {
            AUTOTUNE_CACHE_MODE_UNSPECIFIED = 0,
            AUTOTUNE_CACHE_MODE_UPDATE = 1,
            AUTOTUNE_CACHE_MODE_READ = 2,
            AUTOTUNE_CACHE_MODE_WRITE_ONLY = 3,
        }

        /// Whether temporaries may share memory with outputs.
        pub enum TempBufferMode = "xla.DebugOptions.TempBufferMode" {
            TEMP_BUFFER_MODE_UNSPECIFIED = 0,
            TEMPS_MAY_SHARE_OUTPUTS = 1,
            ISOLATE_TEMPS_FROM_ALL_OUTPUTS = 2,
            ISOLATE_TEMPS_FROM_NON_DONATED_OUTPUTS = 3,
        }
    }

    /// A range of integers that includes both ends.
    pub struct IntRangeInclusive = "xla.IntRangeInclusive" {
        1 first: int64,
        2 last: int64,
    }

    /// Selects the steps of a program whose buffers are checked when debugging.
    pub struct ThunkBufferDebugFilter = "xla.ThunkBufferDebugFilter" {
        1 thunk_id_ranges: repeated IntRangeInclusive,
        2 profile_annotation_regexes: repeated string,
    }
}
