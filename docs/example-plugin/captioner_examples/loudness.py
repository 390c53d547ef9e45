"""A recogniser that needs no model: it says of each second whether the speech is loud or soft."""

from captioner.extension import SAMPLE_RATE, Recogniser, RecogniserSpec, Recognition, Word, hookimpl


class Loudness(Recogniser):
    languages = ("en",)

    def recognise(self, clips, request):
        return [Recognition(words=list(self.words(clip)), language="en") for clip in clips]

    def words(self, clip):
        for second in range(len(clip) // SAMPLE_RATE):
            peak = abs(clip[second * SAMPLE_RATE : (second + 1) * SAMPLE_RATE]).max()
            if peak > 0.01:
                yield Word("Loud." if peak > 0.2 else "Soft.", second * 1000, (second + 1) * 1000)


@hookimpl
def captioner_recognisers():
    yield RecogniserSpec(name="loudness", summary="Loud or soft", licence="MIT", load=lambda setup: Loudness())
