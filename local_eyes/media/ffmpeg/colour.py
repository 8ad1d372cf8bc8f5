"""From a video's own colours to sRGB, which is what every picture tool and model expects."""

from local_eyes.media.ffmpeg.headers import VideoTrack

# Display P3 is what Macs and iPhones record in.
WIDE_PRIMARIES = ("bt2020", "smpte431", "smpte432")
# Each kind of HDR, and the curve that its ordinary colours are given back. HLG comes from cameras, and PQ from screens.
HDR_TRANSFERS = {"arib-std-b67": "bt709", "smpte2084": "iec61966-2-1"}
# The brightness of paper white in HDR, by ITU-R BT.2408.
REFERENCE_WHITE_NITS = 203
# Light up to this share of white keeps its level, and highlights are compressed into the rest.
KNEE = 0.75

_TO_RGB = "scale=flags=bicubic+accurate_rnd+full_chroma_int"


def to_srgb(track: VideoTrack) -> str:
    """A filter chain that ends in 8-bit RGB."""
    primaries = track.primaries if track.primaries in WIDE_PRIMARIES else "bt709"
    if shown := HDR_TRANSFERS.get(track.transfer or ""):
        linear = f"zscale=pin={primaries}:tin={track.transfer}:p=bt709:t=linear:npl={REFERENCE_WHITE_NITS}"
        convert = f"{linear},format=gbrpf32le,tonemap=mobius:param={KNEE}:desat=0,zscale=t={shown}"
    elif primaries != "bt709":
        convert = f"zscale=pin={primaries}:tin=iec61966-2-1:p=bt709:t=iec61966-2-1"
    else:
        return f"{_TO_RGB},format=rgb24"
    return f"{_TO_RGB},format=gbrp16le,{convert},format=gbrp,format=rgb24"
