from django.urls import path, register_converter
from django.urls.converters import StringConverter

from evaluation.api import analyses as analysis_api
from evaluation.api import follows as follow_api
from evaluation.api import runs as run_api
from evaluation.api import weights as weight_api
from evaluation.pages import analyses, follows, runs, weights


class FileName(StringConverter):
    regex = r"[a-z0-9-]+\.[a-z]+"


register_converter(FileName, "report_file")

pages = [
    path("runs/", runs.run_list, name="runs"),
    path("runs/new/", runs.new_run, name="new-run"),
    path("runs/<int:pk>/", runs.report, name="run"),
    path("runs/<int:pk>/<report_file:name>", runs.run_file, name="run-file"),
    path("runs/<int:pk>/again/", runs.again, name="run-again"),
    path("runs/<int:pk>/cancel/", runs.cancel, name="cancel-run"),
    path("runs/<int:first>/compare/<int:second>/", runs.comparison, name="comparison"),
    path("runs/<int:first>/compare/<int:second>/<report_file:name>", runs.comparison),
    path("runs/<int:pk>/follow/", follows.follow, name="follow"),
    path("runs/<int:pk>/timeline/", follows.timeline, name="timeline"),
    path("runs/<int:pk>/timeline/<report_file:name>", follows.timeline),
    path("runs/followed/", follows.follow_list, name="follows"),
    path("runs/followed/<int:pk>/stop/", follows.unfollow, name="unfollow"),
    path("runs/weights/", weights.weight_list, name="weights"),
    path("runs/weights/new/", weights.new_refit, name="new-refit"),
    path("runs/weights/<int:pk>/", weights.waiting, name="refit"),
    path("analyses/", analyses.analysis_list, name="analyses"),
    path("analyses/new/<slug:kind>/", analyses.new_analysis, name="new-analysis"),
    path("analyses/<int:pk>/", analyses.analysis, name="analysis"),
    path("analyses/<int:pk>/<report_file:name>", analyses.analysis),
    path("analyses/<int:pk>/cancel/", analyses.cancel, name="cancel-analysis"),
]
api = [
    path("runs/", run_api.Runs.as_view()),
    path("runs/<int:pk>/", run_api.OneRun.as_view(), name="api-run"),
    path("runs/<int:pk>/cancel/", run_api.Cancel.as_view()),
    path("runs/<int:pk>/scores/", run_api.Scores.as_view()),
    path("runs/<int:pk>/files/<str:name>", run_api.RunFile.as_view()),
    path("runs/<int:pk>/timeline/", follow_api.Timeline.as_view()),
    path("runs/<int:first>/compare/<int:second>/", run_api.Compare.as_view()),
    path("runs/<int:first>/compare/<int:second>/files/<str:name>", run_api.ComparisonFile.as_view()),
    path("score-tables/", run_api.ScoreTables.as_view()),
    path("frames/", weight_api.UsualFrames.as_view()),
    path("weights/", weight_api.Weights.as_view()),
    path("refits/", weight_api.Refits.as_view()),
    path("refits/<int:pk>/", weight_api.OneRefit.as_view()),
    path("follows/", follow_api.Follows.as_view()),
    path("follows/<int:pk>/", follow_api.OneFollow.as_view()),
    path("analyses/", analysis_api.Analyses.as_view()),
    path("analyses/<int:pk>/", analysis_api.OneAnalysis.as_view()),
    path("analyses/<int:pk>/cancel/", analysis_api.Cancel.as_view()),
    path("analyses/<int:pk>/files/<str:name>", analysis_api.AnalysisFile.as_view()),
]
