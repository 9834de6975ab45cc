# FFmpeg's libraries. A packet or a frame outlives its unref, which drops only the data.

- {names: [av_packet_alloc, av_frame_alloc], acquires: result, fails: null-pointer}
- {names: [av_packet_unref, av_frame_unref, swr_close], writes: [arg1]}
# These set the pointer to null.
- {names: [av_packet_free, av_frame_free, avcodec_free_context, avformat_close_input, swr_free], releases: "*arg1", accepts-null: true}
- {names: [av_buffer_unref], releases: "*arg1", accepts-null: true, counted: true}
- {names: [avformat_free_context, sws_freeContext], releases: arg1, accepts-null: true}
- {names: [av_free], kind: memory, releases: arg1, accepts-null: true}
