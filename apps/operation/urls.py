from django.urls import path

from apps.operation import views

urlpatterns = [
    path("livez", views.LiveView.as_view()),
    path("readyz", views.ReadyView.as_view()),
    path("metrics", views.MetricsView.as_view()),
]
